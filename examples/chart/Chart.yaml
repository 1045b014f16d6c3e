apiVersion: v2
name: greeter
description: A web server that serves one configurable page.
version: 0.1.0
appVersion: "1.27.3"
