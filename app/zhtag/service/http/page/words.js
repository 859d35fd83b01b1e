// Everything that the page says, as [English, Chinese]. {0} and {1} are filled in.
const WORDS = {
  tagline: ["Chinese words, entities and redaction", "中文分词、实体识别与脱敏"],
  otherLanguage: ["中文", "English"],
  model: ["Model: {0}. Terms: {1}", "模型：{0}。使用条款（英文）：{1}"],
  key: ["API key", "API 密钥"],
  text: ["Text", "文本"],

  redacted: ["Redacted", "脱敏结果"],
  pseudonym: ["with numbered stand-ins", "换成带编号的代称"],
  label: ["with labels", "换成类别标签"],
  mask: ["with asterisks", "换成星号"],
  copyRedacted: ["Copy redacted text", "复制脱敏文本"],
  review: [
    "Review the result before you share it: names and numbers can be missed.",
    "分享前请核对结果：姓名和号码可能有遗漏。",
  ],
  replaced: ["What was replaced in the original ({0})", "原文中被替换的内容（{0} 处）"],
  noneReplaced: ["Nothing was replaced", "没有替换任何内容"],
  correcting: ["Correct what is replaced", "调整替换的内容"],
  hide: ["Always replace (one on each line)", "总是替换（每行一项）"],
  keep: ["Never replace (one on each line)", "从不替换（每行一项）"],

  restoring: ["Restore a text", "还原文本"],
  answer: [
    "Paste a text with numbered stand-ins, such as a language model's answer.",
    "粘贴含有编号代称的文本，例如大模型的回答。",
  ],
  copyRestored: ["Copy restored text", "复制还原后的文本"],
  remembered: [
    "Stand-ins that this tab knows: {0}. Closing or reloading it loses them.",
    "本页记有 {0} 个代称，关闭或刷新页面后即丢失。",
  ],
  forget: ["Forget earlier texts", "清除之前的代称"],
  unknownStandIns: [
    "Stand-ins that this tab does not know, and left as they are: {0}, such as {1}.",
    "有 {0} 个代称本页没有记录，已保持原样，例如 {1}。",
  ],

  entities: ["Entities", "实体"],
  notRedaction: ["These marks show what was found, whether or not it is redacted.", "这里标出识别到的内容，不代表已被脱敏。"],
  "schema.*": ["names, values and personal data", "名称、数值与个人信息"],
  "schema.ner": ["people, places and organisations", "人名、地名与机构名"],
  "schema.ner_fine": ["ten finer kinds of name", "十类细分名称"],
  "schema.values": ["dates and amounts", "日期与数值"],
  "schema.pii": ["personal data", "个人信息"],
  sure: ["{0}, {1}% sure", "{0}，置信度 {1}%"],

  words: ["Words and parts of speech", "词与词性"],
  "granularity.fine": ["shorter words", "细粒度"],
  "granularity.coarse": ["longer words", "粗粒度"],
  index: ["Words for a search index", "搜索索引用词"],

  dictionary: ["Dictionary", "词典"],
  dictionaryLines: ["On each line a word, or word | part of speech | label.", "每行一个词，或“词 | 词性 | 实体标签”。"],
  auto: ["skip a match if both ends cut a word", "两端都切开词时不采用"],
  soft: ["skip a match if either end cuts a word", "任一端切开词时不采用"],
  force: ["use every match", "总是采用"],
  notInText: ["Line {0} matches nothing in the text.", "第 {0} 行在文本中没有匹配。"],
  notAsWritten: ["Line {0} is not in the text as it is written here.", "第 {0} 行在文本中没有完全相同的写法。"],
  passedOver: [
    "Line {0} is in the text, but was skipped: it would cut a word, or it overlaps another match.",
    "第 {0} 行虽在文本中，但未被采用：它会切开别的词，或与其他匹配重叠。",
  ],
  moreUnmatched: ["Further lines without effect: {0}.", "另有 {0} 行未生效。"],

  command: ["The same with curl", "对应的 curl 命令"],
  "route.analysis": ["entities and words", "实体与分词"],
  "route.index": ["words for an index", "索引用词"],
  "route.redaction": ["redact", "脱敏"],
  "route.restoration": ["restore", "还原"],
  copyCommand: ["Copy command", "复制命令"],
  commandHolds: ["The command holds your original text.", "命令中含有未脱敏的原文。"],
  commandCut: [
    "Only its start is shown. The button copies the whole command, which holds your original text.",
    "这里只显示开头。按钮会复制完整的命令，其中含有未脱敏的原文。",
  ],

  copied: ["Copied", "已复制"],
  notCopied: ["The browser refused to copy", "浏览器拒绝了复制"],
  part: ["Part {0} of {1}", "第 {0} 部分，共 {1} 部分"],
  previous: ["Previous", "上一部分"],
  next: ["Next", "下一部分"],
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
