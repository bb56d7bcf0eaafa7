import { RUN_COMMAND } from '../command.ts';
import { PROXY_PORT } from '../driver.ts';

/** The descriptors that follow standard input, output and error. */
export const OPTIONS_FD = 3;
export const CONTROL_FD = 4;
export const SECCOMP_FD = 5;

export const SOCKETS_DIR = '/run/tollgate';
export const PROXY_SOCKET = 'proxy.sock';

/** The first program in every sandbox. Its arguments and variables are those of RUN_COMMAND. */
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
${RUN_COMMAND}`;
