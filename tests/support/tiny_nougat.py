"""A model of Nougat's architecture, small enough to build in a test. It needs the `nougat` extra."""

import tokenizers
import torch
import transformers

SPECIAL = ["<s>", "<pad>", "</s>", "<unk>", "[START_REF]"]
LONGEST = 1024


def build(folder, text, *, ends=True):
    """Its weights are random, but for a decoder that writes `text` whatever it sees: once, or over and over."""
    alphabet = sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())
    tokenizer = transformers.NougatTokenizer(vocab={token: n for n, token in enumerate(SPECIAL + alphabet)})
    tokens = tokenizer.encode(text, add_special_tokens=False) + [tokenizer.eos_token_id] * ends
    width = 288
    encoder = transformers.DonutSwinConfig(
        image_size=[64, 64], embed_dim=8, depths=[1, 1], num_heads=[1, 2], window_size=4
    )
    decoder = transformers.MBartConfig(
        vocab_size=len(tokenizer),
        d_model=width,
        decoder_layers=1,
        decoder_attention_heads=2,
        decoder_ffn_dim=16,
        max_position_embeddings=LONGEST,
        tie_word_embeddings=False,
    )
    config = transformers.VisionEncoderDecoderConfig.from_encoder_decoder_configs(encoder, decoder)
    model = transformers.VisionEncoderDecoderModel(config)
    model.generation_config.update(decoder_start_token_id=0, pad_token_id=1, eos_token_id=2, forced_eos_token_id=2)
    with torch.no_grad():
        # Each position's embedding points at the token to write there. MBart counts positions from 2.
        script = torch.tensor([tokens[position % len(tokens)] for position in range(LONGEST)])
        model.decoder.model.decoder.embed_positions.weight[2:] = 10 * torch.eye(width)[script]
        model.decoder.lm_head.weight.copy_(torch.eye(width)[: len(tokenizer)])
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    transformers.NougatImageProcessorPil(size={"height": 64, "width": 64}).save_pretrained(folder)
