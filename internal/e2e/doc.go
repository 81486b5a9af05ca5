// Package e2e holds the tests that run the real lagmon binary on a real Fyne
// app, in a real window with real X input. They need Xvfb and xdotool.
package e2e
