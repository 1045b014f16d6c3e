replicas: 1
greeting: Hello
image:
  repository: nginx
  # Defaults to the chart's appVersion.
  tag: ""
