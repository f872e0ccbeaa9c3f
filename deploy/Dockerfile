# One image with the tickstone command and the five services. Build it from the top of the repository.
ARG DEBIAN_IMAGE=debian:12-slim

FROM ${DEBIAN_IMAGE} AS build
WORKDIR /source
COPY deploy/setup.sh deploy/
RUN deploy/setup.sh build
COPY . .
RUN make install PREFIX=/usr/local DESTDIR=/staged \
    && strip /staged/usr/local/bin/* \
    && install deploy/make-secrets.sh /staged/usr/local/bin/tickstone-make-secrets
# The packages that own the libraries which the programs link. libwebsockets loads one more as it runs.
RUN objdump -p /staged/usr/local/bin/tickstone /staged/usr/local/bin/tickstone-[dgstw]* \
    | awk '$1 == "NEEDED" { print "*/" $2 }' | sort -u | xargs dpkg -S | cut -d: -f1 | sort -u >/packages

FROM ${DEBIAN_IMAGE}
COPY --from=build /packages /tmp/packages
RUN apt-get update \
    && xargs apt-get install -y --no-install-recommends ca-certificates libjs-three libwebsockets-evlib-uv \
        postgresql-client </tmp/packages \
    && rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb /tmp/packages \
    && useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin tickstone \
    && install -d -o tickstone -g tickstone -m 700 /var/lib/tickstone /var/lib/tickstone-database
COPY --from=build /staged /
ENV TICKSTONE_DATA_DIR=/var/lib/tickstone
USER 10001
CMD ["tickstone", "--help"]
