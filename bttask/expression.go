package bttask

import (
	"reflect"
	"unsafe"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/exec"
)

type arguments = [exec.MaxArguments]unsafe.Pointer

// Func1 gives expressions a function of one argument. It must depend on nothing else, and change nothing.
//
// Like [Constant], it panics if the name is taken or is not an identifier.
func Func1[A, R any](p *Plugin, name string, f func(A) R) {
	addFunction[R](p, name, func(args arguments, result unsafe.Pointer) { *(*R)(result) = f(*(*A)(args[0])) }, reflect.TypeFor[A]())
}

// Func2 is [Func1] for two arguments.
func Func2[A, B, R any](p *Plugin, name string, f func(A, B) R) {
	addFunction[R](p, name, func(args arguments, result unsafe.Pointer) { *(*R)(result) = f(*(*A)(args[0]), *(*B)(args[1])) },
		reflect.TypeFor[A](), reflect.TypeFor[B]())
}

// Func3 is [Func1] for three arguments.
func Func3[A, B, C, R any](p *Plugin, name string, f func(A, B, C) R) {
	addFunction[R](p, name, func(args arguments, result unsafe.Pointer) {
		*(*R)(result) = f(*(*A)(args[0]), *(*B)(args[1]), *(*C)(args[2]))
	}, reflect.TypeFor[A](), reflect.TypeFor[B](), reflect.TypeFor[C]())
}

func addFunction[R any](p *Plugin, name string, call func(arguments, unsafe.Pointer), parameters ...reflect.Type) {
	info := blueprint.FunctionInfo{Name: name, Parameters: parameters, Result: reflect.TypeFor[R]()}
	p.state().AddFunction(&exec.Function{FunctionInfo: info, Call: call})
}

// Constant gives a value a name, such as that of a member of an enum, for keys and expressions.
func Constant(p *Plugin, name string, value any) { p.state().AddConstant(name, value) }
