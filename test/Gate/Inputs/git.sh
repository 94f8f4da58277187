# shellcheck shell=bash
# For the tests to source: a git that knows nothing of this machine.
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_AUTHOR_NAME=gbt GIT_AUTHOR_EMAIL=gbt@example.invalid
export GIT_COMMITTER_NAME=gbt GIT_COMMITTER_EMAIL=gbt@example.invalid
export GIT_CEILING_DIRECTORIES=${PWD%/*}

commit() {
  git add -A && git commit -q -m "${1:-Change}"
}

start_repository() {
  git init -q -b main && printf '%s\n' gbt-data '*.gbt' program >> .gitignore && commit Start
}
