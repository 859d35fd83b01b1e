from zhtag.moved import keep_old_paths

keep_old_paths(
    {
        "zhtag.text.dictionary": "zhtag.text.recognisers.dictionary",
        "zhtag.text.dictionary_files": "zhtag.text.recognisers.dictionary_files",
        "zhtag.text.lanes": "zhtag.text.decoding.lanes",
        "zhtag.text.probabilities": "zhtag.text.decoding.probabilities",
        "zhtag.text.schemes": "zhtag.text.decoding.schemes",
        "zhtag.text.viterbi": "zhtag.text.decoding.viterbi",
    }
)
