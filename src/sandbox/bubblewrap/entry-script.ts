import { RUN_COMMAND } from '../command.ts';

/** The descriptors that follow standard input, output and error. The last never reaches the sandbox. */
export const OPTIONS_FD = 3;
export const CONTROL_FD = 4;
export const SECCOMP_FD = 5;
export const NETWORK_FD = 6;

/** The first program in every sandbox. Its arguments and variables are those of RUN_COMMAND. */
export const ENTRY_SCRIPT = `
# Close whatever the server inherited from its own parent.
for _tg_fd in /proc/$$/fd/*; do
  _tg_fd=\${_tg_fd##*/}
  ((_tg_fd > ${CONTROL_FD} && _tg_fd != 255)) && exec {_tg_fd}>&-
done

# Each line on CONTROL_FD gives the terminal a new size. The server closes it to ask everything to end.
(
  while TMOUT= read -r _tg_rows _tg_columns; do
    (exec -c /bin/stty -F /dev/pts/0 rows $_tg_rows columns $_tg_columns)
  done <&${CONTROL_FD}
  kill -s TERM -- -1
) &>/dev/null &
exec ${CONTROL_FD}<&-
disown
${RUN_COMMAND}`;
