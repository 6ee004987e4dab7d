// Package inspector is a visual editor for trees and a live debugger for the
// agents that run them, as a web page that is embedded in the program.
//
//   - Turn it on in a game: [Serve], or [New] for a server of your own.
//   - Let it write tree files: [Files].
//   - Show the world beside the tree: [Arena].
//   - Hold the game's own systems at a breakpoint: [Inspector.Paused].
//   - Pause several worlds as one: [SharePause].
//   - Edit a file with no game: [Edit], which "arche-bt edit" calls.
//   - Open a recording with no game: [Replay], which "arche-bt replay" calls.
//   - Say how files are read: [Root], [Main], [Registered].
//
// Requests wait for the plugin's next update and are served at its start, so the
// world is touched on the game's goroutine alone. The game never waits for a page.
//
// There is no password: whoever can connect can change the trees. Other web
// pages in the same browser cannot.
package inspector
