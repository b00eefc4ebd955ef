package text

import (
	"net"
	"net/url"
	"strings"
)

// WebURL returns a full http or https URL, and nil for any other text.
func WebURL(s string) *url.URL {
	u, err := url.Parse(s)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil
	}
	return u
}

// IsLoopback reports whether a host is this machine, the one place where a secret may go by plain http.
func IsLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}
