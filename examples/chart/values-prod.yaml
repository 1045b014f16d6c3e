replicas: 3
greeting: Hello from production
