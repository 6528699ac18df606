# avril beside Node, for suites that spawn `node`.
ARG AVRIL_IMAGE=avril
ARG NODE_IMAGE=node:26-bookworm-slim

FROM ${AVRIL_IMAGE} AS avril

FROM ${NODE_IMAGE}
COPY --from=avril /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=avril /usr/local/bin/avril /usr/local/bin/
COPY --from=avril /usr/local/share/doc/avril /usr/local/share/doc/avril
ENV HOME=/tmp
USER 65534:65534
WORKDIR /project
ENTRYPOINT ["/usr/local/bin/avril"]
CMD ["test"]
