// Package bttest runs a tree on the real engine with scripted leaves.
//
//   - A [Test] does so under go test. It mixes scripted leaves with a game's real ones,
//     steps frames, raises events and asserts what ran. If the test fails, it prints a timeline.
//   - A [Script] says how leaves behave, in Go or, with [ParseScript], in a file.
//   - [Simulate] runs a tree with no game at all, as the command "arche-bt sim" does.
package bttest
