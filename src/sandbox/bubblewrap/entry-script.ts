import { PROXY_PORT } from '../driver.ts';

/** The descriptors that follow standard input, output and error. */
export const OPTIONS_FD = 3;
export const CONTROL_FD = 4;

export const SOCKETS_DIR = '/run/tollgate';
export const PROXY_SOCKET = 'proxy.sock';

/**
 * The first program in every sandbox. Its arguments are the working folder and the command.
 * It shares its variables with the command's, hence their prefix.
 */
export const ENTRY_SCRIPT = `
# Close whatever the server inherited from its own parent.
for _tg_fd in /proc/$$/fd/*; do
  _tg_fd=\${_tg_fd##*/}
  ((_tg_fd > ${CONTROL_FD} && _tg_fd != 255)) && exec {_tg_fd}>&-
done

# Each line on CONTROL_FD asks for a connection to a port, or gives the terminal a new size.
# The server closes it to ask everything to end.
(
  while TMOUT= read -r _tg_ticket _tg_port _tg_columns; do
    if [[ $_tg_ticket == resize ]]; then
      (exec -c /bin/stty -F /dev/pts/0 rows $_tg_port columns $_tg_columns)
      continue
    fi
    (exec -c /usr/bin/socat -b 65536 -t 3600 TCP4:127.0.0.1:$_tg_port,nodelay UNIX-CONNECT:${SOCKETS_DIR}/$_tg_ticket) ||
      echo $_tg_ticket >&${CONTROL_FD} &
  done <&${CONTROL_FD}
  kill -s TERM -- -1
) &>/dev/null &
exec ${CONTROL_FD}<&-
disown

# Bridge the proxy's port to this sandbox's socket. socat's first line of log says that it is listening.
if [[ -S ${SOCKETS_DIR}/${PROXY_SOCKET} ]]; then
  TMOUT= read -r _ < <(exec -c /usr/bin/socat -d -d -b 65536 \\
    TCP-LISTEN:${PROXY_PORT},bind=127.0.0.1,fork,nodelay,backlog=512 UNIX-CONNECT:${SOCKETS_DIR}/${PROXY_SOCKET} 2>&1)
fi

# The server's streams are sockets, on which /dev/stdin and /dev/stderr cannot be opened. Put pipes in between.
exec < <(exec -c /bin/cat)
exec > >(trap '' TERM; exec -c /bin/cat); _tg_out=$!
exec 5> >(trap '' TERM; exec -c /bin/cat >&2) 2>/dev/null; _tg_err=$!

# An agent can lock its own folder, and must be able to come back and unlock it.
[[ -x $1 ]] || /bin/chmod u+rwx "$1"
cd "$1" 2>&5 || exit
shift

trap : TERM
/bin/sh -c 'exec "$@"' sandbox "$@" 2>&5 5>&-
_tg_code=$?

# End what the command left running, then let the pipes drain.
exec >&- 5>&-
for _tg_pid in /proc/[0-9]*; do
  case \${_tg_pid##*/} in 1 | $$ | $_tg_out | $_tg_err) ;; *) kill -s KILL "\${_tg_pid##*/}" ;; esac
done
wait $_tg_out $_tg_err
exit $_tg_code
`;
