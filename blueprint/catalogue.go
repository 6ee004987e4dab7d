package blueprint

import "reflect"

// Catalogue lists what a plugin offers to trees.
type Catalogue struct {
	Leaves []LeafInfo
	// Events are those that were declared. One without data need not be.
	Events []EventInfo
	// Components and Resources are those that keys may name.
	Components, Resources []ComponentInfo
	// Functions and Constants are the game's, for expressions.
	Functions []FunctionInfo
	Constants map[string]any
	// Trees are those that were compiled, and that a subtree node may call by name.
	Trees []TreeInfo
	// Types are those that variables may name, besides Go's own.
	Types map[string]reflect.Type
}

// LeafInfo describes something that was registered by name.
type LeafInfo struct {
	Name string
	// Kind is task, condition, action, score, scope or control.
	Kind        Kind
	Description string
	Ports       []Port
	// Outcomes are the ways in which it ends. If empty: success and failure.
	Outcomes []Outcome
	// Failures are further outcomes, which count as failure.
	Failures []Outcome
	// AgentOnly marks an external task whose system cannot see sub-entities.
	AgentOnly bool
}

// EventInfo describes an event. The fields of its data are its ports.
type EventInfo struct {
	Name  string
	Ports []Port
}

// FunctionInfo describes a function for expressions.
type FunctionInfo struct {
	Name       string
	Parameters []reflect.Type
	Result     reflect.Type
}

// TreeInfo describes a compiled tree. Its variables are its ports.
type TreeInfo struct {
	Name  string
	Ports []Port
}

// ComponentInfo describes a component or resource type by the name that keys use for it.
type ComponentInfo struct {
	Name string
	Type reflect.Type
}

// Port describes a parameter or result of a node.
type Port struct {
	Name        string
	Description string
	// Type is that of the port's literals and keys; for an [Optional], its T.
	Type reflect.Type
	// Input ports are read at the start, Output ports written on success.
	Input, Output bool
	// Required ports may not be omitted.
	Required bool
	// Fixed ports take a literal, never a key.
	Fixed bool
	// Choices, if any, are the only literals allowed.
	Choices []string
	// Default is the value of an omitted input, if that is not zero.
	Default any
}
