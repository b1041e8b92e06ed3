# The Debian package. The release script fills dist/stage and sets the variables.
name: sweepd
version: ${VERSION}
arch: ${ARCH}
section: admin
maintainer: sweepd maintainers <sweepd@example.invalid>
description: |
  checks scheduled AI agent jobs
  sweepd reads the files behind scheduled agent jobs and reports which will not
  start, will wait for a person who is not there, or carry risky instructions.
# procps has the kill that reloads the service.
recommends: [procps, ca-certificates]
umask: 0o022
contents:
  - {src: dist/stage/sweepd/sweepd, dst: /usr/bin/sweepd}
  - {src: systemd/sweepd.service, dst: /lib/systemd/system/sweepd.service}
  - {src: systemd/user/sweepd.service, dst: /usr/lib/systemd/user/sweepd.service}
  - {src: systemd/sweepd.toml, dst: /etc/sweepd/sweepd.toml, type: config|noreplace}
  - {src: systemd/*.conf, dst: /usr/share/doc/sweepd/examples/}
  - {src: systemd/prometheus-rules.yml, dst: /usr/share/doc/sweepd/examples/}
  - {src: dist/stage/sweepd/docs/, dst: /usr/share/doc/sweepd/}
  - {src: dist/stage/sweepd/man/*.1.gz, dst: /usr/share/man/man1/}
  - {src: dist/stage/sweepd/completions/sweepd.bash, dst: /usr/share/bash-completion/completions/sweepd}
  - {src: dist/stage/sweepd/completions/sweepd.zsh, dst: /usr/share/zsh/vendor-completions/_sweepd}
  - {src: dist/stage/sweepd/completions/sweepd.fish, dst: /usr/share/fish/vendor_completions.d/sweepd.fish}
scripts:
  postinstall: .ci/deb/postinst
  preremove: .ci/deb/prerm
