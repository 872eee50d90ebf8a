// Package guest is the agent: the program on a node that runs commands for the host.
// It is built by itself, so it may import only the standard library, yamux and package wire.
package guest
