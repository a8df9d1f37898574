/** Shell that looks at the pod's processes. It uses only the shell's built-in commands, because a trainer's image may have no ps or grep. */
import { section } from './shell';

export const DEFINE_IS_RUNNING = section(
  'is_running WORDS says whether a process of the pod has those in the first line of its command.',
  'is_running() {',
  '  [ -e "$found_at" ] && return',
  '  for found_at in /proc/[0-9]*/cmdline; do',
  '    read -r first_line <"$found_at"',
  '    case $first_line in *"$1"*) return 0 ;; esac',
  '  done 2>/dev/null',
  '  found_at=',
  '  return 1',
  '}',
);

export const DEFINE_CHILDREN_OF = section(
  'children_of PID lists the children of a process.',
  'children_of() {',
  '  for process in /proc/[0-9]*; do',
  '    read -r pid details <"$process/stat" || continue',
  '    case $details in *") "?" $1 "*) echo "$pid" ;; esac',
  '  done 2>/dev/null',
  '}',
);

/** Sets a variable to the pid of the shell or subshell that runs this. */
export function readOwnPid(variable: string): string {
  return `read -r ${variable} _ </proc/self/stat`;
}
