/** tar can pack a path that is longer than Linux allows, but not unpack it, which would spoil the whole backup. */
const TOO_LONG = `${'?'.repeat(4000)}*`;

/**
 * Writes /volume to standard output. A sandbox has no privilege, so what an agent closed to itself can be read only
 * by lending it the missing permission, which is taken back however the script ends. tar exits with 1 when a file
 * changes as it is read.
 */
export const PACK = `
take_back() {
  xargs -0r chmod -f u-r </tmp/lent-r
  tac -s '' /tmp/lent-x | xargs -0r chmod -f u-x
}
lend() {
  find "$@" -ignore_readdir_race \\
    -path '${TOO_LONG}' -prune -fprintf /dev/stderr '%.80p...: left out, as its path is too long\\n' -o \\
    '(' -type d,f ! -perm -u=r -print0 -exec chmod u+r {} ';' , \\
      -type d ! -perm -u=x -exec sh -c 'printf "%s\\0" "$0" >>/tmp/lent-x; chmod u+x "$0"' {} ';' ')' >>/tmp/lent-r
}
touch /tmp/lent-r /tmp/lent-x
trap take_back EXIT
trap 'exit 2' TERM
lend /volume -maxdepth 0 && cd /volume || exit
lend .
[ -s /tmp/lent-r -o -s /tmp/lent-x ] && echo 'what its owner cannot read is saved as readable' >&2
tar --create --format=posix --sparse --numeric-owner --anchored --exclude='${TOO_LONG}' \\
  --ignore-failed-read --warning=no-file-ignored . || [ $? = 1 ]`;

export const UNPACK = 'tar --extract --same-permissions --warning=no-timestamp -C /volume && cat >/dev/null';
