"""The mem0 baseline. It runs in an environment of its own, reads one history from stdin, and prints the ids found."""

import json
import os
import sys
import tempfile

with tempfile.TemporaryDirectory() as folder:
    # mem0 reads these as it is imported. It builds a chat client too, which infer=False never calls.
    os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=folder, HF_HUB_OFFLINE="1", OPENAI_API_KEY="unused")
    from mem0 import Memory

    job = json.load(sys.stdin)
    memory = Memory.from_config(
        {
            "embedder": {"provider": "huggingface", "config": {"model": job["embedder"]}},
            "vector_store": {"provider": "qdrant", "config": {"path": f"{folder}/q", "embedding_model_dims": 384}},
            "history_db_path": f"{folder}/history.db",
        }
    )
    for turn, text in job["turns"]:
        memory.add(text, user_id="all", metadata={"turn": turn}, infer=False)
    found = [memory.search(text, filters={"user_id": "all"}, top_k=10)["results"] for text in job["questions"]]
    print(json.dumps([[one["metadata"]["turn"] for one in results] for results in found]))
