#!/usr/bin/env bash
# Makes a base image of this Debian machine's own JDK, Maven, Node and shell, for an engine that can pull none.
#
#   scripts/local-base-image.sh NAME
set -euo pipefail

where() { readlink -f "$(type -P "$1")"; }
jdk=${JAVA_HOME:-$(dirname "$(dirname "$(where javac)")")}
maven=$(dirname "$(dirname "$(where mvn)")")
# What the adapter, Maven's launcher and the shipped programs call.
commands=$(type -P sh bash env cat head sleep ls rm mkdir mkfifo stdbuf awk perl tr uname dirname basename expr readlink)

root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
chmod 755 "$root"
install -d "$root"/{etc,opt/jdk,usr/bin}
install -d -m 1777 "$root/tmp"
echo 'root:x:0:0::/root:/bin/sh' >"$root/etc/passwd"
ln -s usr/bin "$root/bin"
install -D "$(where node)" "$root/usr/local/bin/node"
install $commands "$root/usr/bin"
install -D {,"$root"}/usr/libexec/coreutils/libstdbuf.so
# Debian's JDK and Maven are full of links into /etc and /usr/share, some of which lead nowhere.
tar -C "$jdk" -ch --ignore-failed-read --exclude 'classes*.jsa' --exclude src.zip bin conf lib release | tar -C "$root/opt/jdk" -x
cp -RL "$maven" "$root/opt/maven"

for library in $(ldd $commands "$(where node)" "$jdk"/lib/{server/libjvm,libzip}.so | awk '/^\t/ && $(NF - 1) ~ /^\// { print $(NF - 1) }' | grep -v /jvm/ | sort -u); do
  # The image has no ld.so.cache, so a library from elsewhere goes where the loader always looks.
  [[ $library == /lib* ]] && place=$library || place=/usr/lib/${library##*/}
  install -D "$library" "$root$place"
done
# The native code inside some jars links to these.
for library in /lib/*-linux-gnu/lib{rt.so.1,dl.so.2,pthread.so.0}; do install -D "$library" "$root$library"; done

tar -C "$root" -c . |
  docker import --change 'ENV JAVA_HOME=/opt/jdk PATH=/opt/jdk/bin:/opt/maven/bin:/usr/local/bin:/usr/bin' - "$1" >/dev/null
