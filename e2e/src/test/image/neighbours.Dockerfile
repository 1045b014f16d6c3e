# The images that a real node needs besides Plumb's, where no registry can be reached.
ARG BASE

# What holds each Pod's namespaces open. The tests also deploy it as a workload.
FROM $BASE AS pause
USER 999
ENTRYPOINT ["sh", "-c", "trap exit TERM; echo started; sleep infinity & wait"]

# Argo CD's real program, with the Git and the Redis that it needs.
FROM $BASE AS argocd
RUN apt-get update && apt-get install --yes --no-install-recommends git redis-server \
 && mkdir -p /app/config/ssh /app/config/tls
COPY --chmod=755 argocd /usr/local/bin/argocd
RUN for name in server repo-server application-controller; do ln -s argocd "/usr/local/bin/argocd-$name"; done
ENV HOME=/tmp ARGOCD_GPG_ENABLED=false
USER 999
