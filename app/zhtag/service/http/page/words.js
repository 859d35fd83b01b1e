// Everything that the page says, as [English, Chinese].
export const WORDS = {
  tagline: ["Chinese words and named entities", "中文分词与命名实体识别"],
  otherLanguage: ["中文", "English"],
  text: ["Text", "文本"],
  granularity: ["Words", "分词粒度"],
  schema: ["Entities", "实体类型"],
  key: ["API key", "API 密钥"],
  dictionary: ["Dictionary: on each line a word, or word | pos | label", "词典：每行一个词，或“词 | 词性 | 实体标签”"],
  soft: ["Soft: skip an entry where it would break the model's words", "软匹配：词条会切开模型的词时不采用"],
  entities: ["Entities and their probabilities", "实体及其概率"],
  words: ["Words and parts of speech", "词与词性"],
  unreachable: ["The service does not answer.", "无法连接到服务。"],
};
