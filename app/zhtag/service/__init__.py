"""The service: `engine` queues and answers requests, `http` speaks to clients, and `server` starts both."""
