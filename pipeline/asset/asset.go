// Package asset is the model of a project's art. It does no I/O.
package asset
