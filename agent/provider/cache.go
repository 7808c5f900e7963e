package provider

// A Cache keeps a conversation's encoded messages, so that a request costs only
// what is new in it. Its zero value is empty.
type Cache struct{}
