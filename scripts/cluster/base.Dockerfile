# Stand-ins for two images, so that the tests need no image registry. images.ts fills the context.

# What a pod runs to keep its namespaces.
FROM scratch AS pause
COPY catatonit /
USER 65535:65535
ENTRYPOINT ["/catatonit", "-P"]

# Laid out as node:24-bookworm-slim is.
FROM scratch AS node
ADD debian.tar /
COPY node /usr/local/bin/
COPY npm /usr/local/lib/node_modules/npm
ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
RUN useradd --uid 1000 --create-home --shell /bin/bash node \
 && ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm \
 && ln -s ../lib/node_modules/npm/bin/npx-cli.js /usr/local/bin/npx
