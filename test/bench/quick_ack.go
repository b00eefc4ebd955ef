//go:build bench

package main

import (
	"context"
	"net"
	"net/http"
	"syscall"
)

// quickClient acknowledges at once.
var quickClient = &http.Client{Transport: &http.Transport{
	DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
		connection, err := new(net.Dialer).DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return quickConnection{connection, must(connection.(*net.TCPConn).SyscallConn())}, nil
	},
}}

type quickConnection struct {
	net.Conn
	raw syscall.RawConn
}

func (c quickConnection) Read(p []byte) (int, error) {
	_ = c.raw.Control(func(fd uintptr) {
		_ = syscall.SetsockoptInt(int(fd), syscall.IPPROTO_TCP, syscall.TCP_QUICKACK, 1)
	})
	return c.Conn.Read(p)
}
