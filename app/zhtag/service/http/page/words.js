// Everything that the page says, as [English, Chinese]. {0} and {1} are filled in.
const WORDS = {
  tagline: ["Chinese words and named entities", "中文分词与命名实体识别"],
  otherLanguage: ["中文", "English"],
  text: ["Text", "文本"],
  granularity: ["Words", "分词粒度"],
  schema: ["Entities", "实体类型"],
  mode: ["Redact with", "脱敏方式"],
  label: ["labels", "标签"],
  mask: ["asterisks", "星号"],
  pseudonym: ["pseudonyms", "编号代称"],
  key: ["API key", "API 密钥"],
  dictionary: ["Dictionary: on each line a word, or word | pos | label", "词典：每行一个词，或“词 | 词性 | 实体标签”"],
  soft: ["Soft: skip an entry where it would break the model's words", "软匹配：词条会切开模型的词时不采用"],
  entities: ["Entities, values and personal data, with their scores", "实体、数值与个人信息及其得分"],
  words: ["Words and parts of speech", "词与词性"],
  index: ["Words for a search index", "搜索索引用词"],
  redacted: ["Redacted text", "脱敏后的文本"],
  copy: ["Copy", "复制"],
  copied: ["Copied", "已复制"],
  working: ["Working…", "处理中…"],
  retry: ["Try again", "重试"],
  details: ["The service's own message", "服务的原始信息（英文）"],

  unreachable: ["The service does not answer.", "无法连接到服务。"],
  notTheService: [
    "The reply (HTTP {0}) is not the service's. It may be down behind a proxy.",
    "收到的响应（HTTP {0}）并非来自本服务，代理之后的服务可能已停止。",
  ],
  keyNeeded: ["This service needs an API key.", "此服务需要 API 密钥。"],
  keyWrong: ["The API key is wrong.", "API 密钥错误。"],
  overLimit: ["The request is too large: the limit is {0} ({1}).", "请求过大：上限为 {0}（{1}）。"],
  refused: ["The service refused the request (HTTP {0}).", "服务拒绝了请求（HTTP {0}）。"],
  // By the service's error code.
  invalid_json: ["The text holds a broken character.", "文本中有损坏的字符。"],
  overloaded: ["The service's queue is full. Try again in a moment.", "服务的队列已满，请稍后重试。"],
  busy: ["The service is busy. Try again in a moment.", "服务繁忙，请稍后重试。"],
  not_ready: ["The service is not ready. Try again in a moment.", "服务尚未就绪，请稍后重试。"],
  deadline_exceeded: ["The service ran out of time. Try a shorter text.", "处理超时，请尝试较短的文本。"],
  model_failed: ["The model failed. The service's log has the cause.", "模型运行失败，原因见服务日志。"],
  internal_error: ["The service failed. Its log has the cause.", "服务内部出错，原因见服务日志。"],

  noWord: ["Dictionary line {0} has no word.", "词典第 {0} 行缺少词。"],
  longWord: ["Dictionary line {0}: a word has at most 100 characters.", "词典第 {0} 行：词最多 100 个字符。"],
  lineBreak: ["Dictionary line {0} holds a hidden line break.", "词典第 {0} 行含有隐藏的换行符。"],
  manyColumns: ["Dictionary line {0} has more than word | pos | label.", "词典第 {0} 行的内容多于“词 | 词性 | 实体标签”。"],
  badPos: [
    "Dictionary line {0}: the second column is a part of speech such as nz, or empty.",
    "词典第 {0} 行：第二列应为词性（如 nz），或留空。",
  ],
  longLabel: ["Dictionary line {0}: a label has at most 40 characters.", "词典第 {0} 行：实体标签最多 40 个字符。"],
  noBars: [
    "Dictionary line {0}: write word | pos | label. If it is all one word, end it with |.",
    "词典第 {0} 行：请写成“词 | 词性 | 实体标签”；若整行是一个词，请在行末加 |。",
  ],
};

export const language = { chinese: navigator.language.startsWith("zh") };
export const pick = (pair) => pair[Number(language.chinese)];
export const canSay = (key) => Object.hasOwn(WORDS, key);
export const say = (key, ...values) => pick(WORDS[key]).replace(/\{(\d)\}/g, (_, index) => values[index]);

// Kept as a key, so that it can be said again when the language changes.
export class Failure extends Error {
  constructor(key, values = [], detail = "") {
    super(key);
    Object.assign(this, { key, values, detail });
  }
}
