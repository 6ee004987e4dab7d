// Package blueprint describes behaviour trees and state machines as plain data.
// A blueprint knows no world: it names its leaves, and a plugin of package
// bttask compiles it. One blueprint may serve many worlds on many goroutines.
//
// # By task
//
//   - Name a tree and give it variables: [NewTree], [Var], [Call], [Run].
//   - Do things in turn: [Sequence], [Selector], [If], [ResumingSequence], [ForEach].
//   - React: [While], [ReactiveSelector], [ReactiveSequence], [ReactiveIf],
//     [WaitUntil], [Event], [Raise], [Uninterruptible], [OnHalt].
//   - Do things at once: [Parallel], [ParallelAny], [ParallelN], [Race].
//   - Loop: [Forever], [Repeat], [Retry], [UntilFailure], [UntilSuccess].
//   - Keep time: [Wait], [Timeout], [TimeBox], [Delay], [Cooldown], [Limit], [Reset].
//   - Choose: [Switch], [Random], [Chance], [Utility], [ShuffledSelector].
//   - Build a state machine: [Machine], [State], [On], [When], [Final].
//   - Pass data: [Node.With], [Node.Set], [Node.Bind], [Expr], [Expression], [Live], [Assign].
//   - Read and write files: [Load], [Marshal], [Watch], [LoadFolder], [Constants].
//
// Builders never fail. Compiling a tree reports its faults as [Problems].
package blueprint
