"""Trains a tiny model with TRL's `GRPOTrainer` and `Reward`, on the CPU. It downloads nothing.

pip install trl    # which brings PyTorch
python examples/with_trl.py

The model is made from a config, and its few tokens are whole puzzles and whole answers. So even at random some of its
answers are right, and it can learn which goes with which in a few seconds.
"""

import tempfile

from datasets import Dataset
from puzzle_batch import Reward, sudoku
from tokenizers import Tokenizer
from tokenizers.models import WordLevel
from tokenizers.pre_tokenizers import WhitespaceSplit
from transformers import AutoModelForCausalLM, LlamaConfig, PreTrainedTokenizerFast, set_seed
from trl import GRPOConfig, GRPOTrainer


def main() -> None:
    set_seed(0)
    made = sudoku.generate(4, seed=1, size=4, clues=4)
    answers = [f"<answer>{solution}</answer>" for solution in made["solution"]]
    words = ["<pad>", "<end>", "Solve", *made["puzzle"], *answers]
    vocabulary = Tokenizer(WordLevel({word: index for index, word in enumerate(words)}, unk_token="<pad>"))
    vocabulary.pre_tokenizer = WhitespaceSplit()
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=vocabulary, pad_token="<pad>", eos_token="<end>")
    config = LlamaConfig(
        vocab_size=len(words),
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=1,
        num_attention_heads=2,
        pad_token_id=0,
        eos_token_id=1,
        bos_token_id=None,
    )
    with tempfile.TemporaryDirectory() as folder:
        options = GRPOConfig(
            output_dir=folder,
            use_cpu=True,
            bf16=False,
            max_steps=60,
            learning_rate=5e-3,
            per_device_train_batch_size=64,
            num_generations=16,
            max_completion_length=1,
            logging_steps=10,
            save_strategy="no",
            report_to="none",
        )
        trainer = GRPOTrainer(
            model=AutoModelForCausalLM.from_config(config),
            processing_class=tokenizer,
            reward_funcs=Reward("sudoku"),
            args=options,
            train_dataset=Dataset.from_dict({"prompt": [f"Solve {puzzle}" for puzzle in made["puzzle"]]}),
        )
        trainer.train()
    rewards = [entry["reward"] for entry in trainer.state.log_history if "reward" in entry]
    print(f"the mean reward went from {rewards[0]:.2f} to {rewards[-1]:.2f}")


if __name__ == "__main__":
    main()
