package blueprint

// Expression is a value that is worked out when a port is read, such as "count + 1". Give it wherever a literal or a [Key] may stand.
// Its syntax is Go's, and its names are keys, constants and functions. If a key is absent, or it has no value, its node fails.
type Expression string

// Live is an [Expression], or just a key, that a task's input follows for as long as the task runs.
type Live string

// Expr is a condition such as "Vitals.HP < 0.3*Vitals.Max && !fleeing" or, first in a [Scored] node, a score. See [Expression].
func Expr(text string) Node { return node(KindExpr).Set("expr", text) }
