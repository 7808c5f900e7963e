#!/usr/bin/env bash
# Runs toolchat against real servers and a real model, on each of the three APIs.
#
#   scripts/real-model.sh [ollama] [llamacpp] [litellm]   check these servers (default: all)
#   scripts/real-model.sh --chat SERVER                   open the chat on one instead
#
# Needs curl, jq, python3 and ollama, which also converts the model for llama.cpp.
# llamacpp needs llama-server; litellm needs litellm, and stands in front of Ollama.
#
#   TOOLCHAT     the binary to check (default: build one)
#   MODEL_CACHE  where the model is kept, 800 MB (default: ~/.cache/toolchat/real-model)
set -euo pipefail

model=HuggingFaceTB/SmolLM2-135M-Instruct
root=$(cd "$(dirname "$0")/.." && pwd)
files=$root/scripts/real-model
cache=${MODEL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/toolchat/real-model}

fail() {
	echo "real-model: $*" >&2
	exit 1
}

need() {
	for program; do
		command -v "$program" >/dev/null || fail "$program is not on the PATH"
	done
}

free_port() {
	python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'
}

# start NAME READY_URL COMMAND... runs a server until the script ends.
start() {
	local name=$1 ready=$2 deadline=$((SECONDS + 180))
	"${@:3}" </dev/null >"$scratch/$name.log" 2>&1 &
	until curl -fs --noproxy '*' -m 5 -o /dev/null "$ready"; do
		if ! kill -0 $! 2>/dev/null || ((SECONDS > deadline)); then
			fail "$name did not start: $(tail -n 20 "$scratch/$name.log")"
		fi
		sleep 0.3
	done
}

stop_servers() {
	for pid in $(jobs -p); do
		kill "$pid" 2>/dev/null || true
	done
	wait
}

get_model() {
	mkdir -p "$cache/model"
	for file in config.json model.safetensors tokenizer.json tokenizer_config.json special_tokens_map.json; do
		[[ -f $cache/model/$file ]] && continue
		curl -fsSL -o "$cache/partial" "https://huggingface.co/$model/resolve/main/$file" || fail "can't download $file of $model"
		mv "$cache/partial" "$cache/model/$file"
	done
}

# Each serve_ function sets SERVER_URL and prints the server's version.
serve_ollama() {
	OLLAMA_HOST=127.0.0.1:$(free_port)
	export OLLAMA_HOST
	start ollama "http://$OLLAMA_HOST" env HOME="$scratch" OLLAMA_MODELS="$cache/ollama-models" OLLAMA_NO_CLOUD=1 ollama serve
	cp "$files/Modelfile" "$cache"
	ollama create small -f "$cache/Modelfile" >"$scratch/import.log" 2>&1 || fail "Ollama can't import the model: $(tail -n 3 "$scratch/import.log")"
	SERVER_URL=http://$OLLAMA_HOST/v1
	ollama --version
}

serve_llamacpp() {
	local gguf port
	serve_ollama >/dev/null
	gguf=$(ollama show --modelfile small | sed -n 's/^FROM //p')
	stop_servers
	port=$(free_port)
	start llamacpp "http://127.0.0.1:$port/health" llama-server --host 127.0.0.1 --port "$port" --model "$gguf" --alias small \
		--threads 1 --parallel 1 --ctx-size 4096 --predict 80 --jinja --chat-template-file "$files/template.jinja"
	SERVER_URL=http://127.0.0.1:$port/v1
	llama-server --version 2>&1 | sed -n 's/^version:/llama.cpp/p'
}

serve_litellm() {
	local port
	serve_ollama >/dev/null
	port=$(free_port)
	start litellm "http://127.0.0.1:$port/health/liveliness" env UPSTREAM_URL="$SERVER_URL" \
		litellm --host 127.0.0.1 --port "$port" --config "$files/litellm.yaml"
	SERVER_URL=http://127.0.0.1:$port/v1
	litellm --version | grep -i version
}

toolchat() {
	XDG_CONFIG_HOME=$scratch XDG_DATA_HOME=$scratch "$TOOLCHAT" --tools "$files/tools.toml" "$@"
}

# Only the tool knows DEGREES, so an answer that has the number has read the result.
check() {
	local server=$1 api=$2 events=$scratch/events.jsonl
	DEGREES=$((RANDOM % 20 + 11))
	if toolchat -m "$api/small" --json "What is the weather in Oslo?" </dev/null >"$events" &&
		jq -e --slurp --arg degrees "$DEGREES" '
			any(.type == "tool_end" and .tool == "weather" and .ok and (.output | contains($degrees + " degrees and foggy in Oslo")))
			and (last | .type == "done" and .status == "finished" and (.answer | contains($degrees)))' "$events" >/dev/null; then
		echo "ok    $server $api: $(jq -c 'select(.type == "done").answer' "$events")"
	else
		echo "FAIL  $server $api"
		cat "$events"
		tail -n 20 "$scratch/$server.log"
		status=1
	fi
}

chat=
if [[ ${1:-} == --chat ]]; then
	chat=yes
	set -- "${2:-ollama}"
fi
(($#)) || set -- ollama llamacpp litellm
need curl jq python3 ollama
for server; do
	case $server in
	ollama) ;;
	llamacpp) need llama-server ;;
	litellm) need litellm ;;
	*) fail "unknown server $server; use ollama, llamacpp or litellm" ;;
	esac
done

scratch=$(mktemp -d)
trap 'stop_servers; rm -rf "$scratch"' EXIT
if [[ -z ${TOOLCHAT:-} ]]; then
	TOOLCHAT=$scratch/bin/toolchat
	go build -C "$root" -o "$TOOLCHAT" .
fi
get_model
export SERVER_URL SERVER_KEY=sk-local-$RANDOM$RANDOM DEGREES=17
export LITELLM_LOCAL_MODEL_COST_MAP=True # or LiteLLM downloads a price list
status=0
for server; do
	"serve_$server"
	if [[ $chat ]]; then
		toolchat -m chat/small
	else
		for api in chat responses messages; do
			check "$server" "$api"
		done
	fi
	stop_servers
done
[[ $status == 0 ]]
