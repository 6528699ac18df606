# Both bases are Debian. The runtime's glibc and libstdc++ must be no older than the builder's.
ARG BUILD_IMAGE=golang:1.27-bookworm
ARG RUNTIME_IMAGE=debian:bookworm-slim

FROM ${BUILD_IMAGE} AS build
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates g++ make npm
WORKDIR /src
COPY . .
ARG V8GO=tommie
# The context has no .git, so the commit is in the version only if it is passed in.
ARG VERSION=
RUN make dist V8GO="$V8GO" && mkdir /out && tar -xzf dist/*.tar.gz --strip-components=1 -C /out

FROM ${RUNTIME_IMAGE}
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/ /usr/local/
# Any user ID can keep its cache there.
ENV HOME=/tmp
# nobody, by number so that Kubernetes can verify runAsNonRoot.
USER 65534:65534
WORKDIR /project
ENTRYPOINT ["/usr/local/bin/avril"]
CMD ["test"]
