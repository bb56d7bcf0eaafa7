import { PROXY_PORT } from '../driver.ts';

/** The descriptors that follow standard input, output and error. */
export const OPTIONS_FD = 3;
export const STOP_FD = 4;

export const PROXY_SOCKET = '/run/tollgate/proxy.sock';

/** The first program in every sandbox. It runs the command in its arguments. */
export const ENTRY_SCRIPT = `
# Close whatever the server inherited from its own parent.
for fd in /proc/$$/fd/*; do
  fd=\${fd##*/}
  ((fd > ${STOP_FD} && fd != 255)) && exec {fd}>&-
done

# The server closes STOP_FD to ask everything to end.
(read -r _ <&${STOP_FD}; kill -s TERM -- -1) &>/dev/null &
exec ${STOP_FD}<&-
disown

# Bridge the proxy's port to this sandbox's socket. socat's first line of log says that it is listening.
if [[ -S ${PROXY_SOCKET} ]]; then
  read -r _ < <(exec -c /usr/bin/socat -d -d -b 65536 \\
    TCP-LISTEN:${PROXY_PORT},bind=127.0.0.1,fork,nodelay,backlog=512 UNIX-CONNECT:${PROXY_SOCKET} 2>&1)
fi

# The server's streams are sockets, on which /dev/stdin and /dev/stderr cannot be opened. Put pipes in between.
exec < <(exec -c /bin/cat)
exec > >(trap '' TERM; exec -c /bin/cat); out=$!
exec 5> >(trap '' TERM; exec -c /bin/cat >&2) 2>/dev/null; err=$!

trap : TERM
/bin/sh -c 'exec "$@"' sandbox "$@" 2>&5 5>&-
code=$?

# End what the command left running, then let the pipes drain.
exec >&- 5>&-
for pid in /proc/[0-9]*; do
  case \${pid##*/} in 1 | $$ | $out | $err) ;; *) kill -s KILL "\${pid##*/}" ;; esac
done
wait $out $err
exit $code
`;
