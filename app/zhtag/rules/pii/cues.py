"""Words that say what the number beside them is, and the scores that follow from them."""

import re

CHECKED = 1.0  # A check digit, a numbering plan or the syntax confirms it.
SHAPED = 0.85  # It has the form, and there is nothing to check.
CUED = 0.6  # It fails its check, or has no telling form, but a cue word names it.

OTHER = "OTHER"  # An order number, a version, a sum.

_WORDS = {
    "PHONE": "(?:电话|手机|联系|联络)(?:号码?|方式)?|座机|固话|传真|热线|致电|来电|回电|拨打?|请打|打给"
    "|(?<=[的新旧])号码|(?<![a-z])(?:tel|phone|mobile|fax|call|whatsapp)",
    "ID_CARD": "(?:身[份分]证?|证件|居住证|驾驶证|驾照|社会保障)字?(?:号码|编号)?|sfz|id ?(?:card|no)",
    "BANK_CARD": "(?:银行|信用|储蓄|借记|工资|银联|[工农建中招交]行|邮政|邮储|[张的新旧])卡(?:号码)?"
    r"|(?:[工农建中招交]行|银行|邮储)(?=[ :]{0,2}\Z)"  # A bank's name, right before the number.
    "|(?<=这[个张])卡|卡号码?|[账帐][号户]|(?<![a-z])(?:card|visa)",
    "CREDIT_CODE": "信用代码|信用码|税号|纳税人?识别[号码]|税务登记证?号|营业执照(?:号码|编号)?|uscc",
    "PLATE": "车牌(?:号码)?|牌照|号牌|车号",
    OTHER: "(?:流水|交易|快递|物流|序列|批次|发票|合同|商品|凭证|受理|设备|(?:会员|充值|礼品|购物|加油)卡"
    "|[单学工货型票编序])(?:号码?|编[号码]|id)|[订运工]单|编码|条形?码|[验取兑][证件换]码|版本号?|固件"
    "|金额|时间戳|(?<![a-z])(?:imei|isbn|order ?(?:id)?|sn|version|ver)",
}
_CUE = re.compile("(?=[a-z一-鿿])(?:" + "|".join(f"(?P<{label}>{w})" for label, w in _WORDS.items()) + ")")
_REACH = 80
# What may stand between a cue and its number: a few words, or only a colon and the like. Then a list.
_EARLIER = r"(?:[0-9][0-9a-z -]{5,24}+[、和或] ?)*+"
_NEAR = re.compile(rf"[^0-9\n。!?;，,]{{0,10}}+[，,]?[^0-9\n。!?;，,]{{0,5}}+{_EARLIER}")
_CLOSE = re.compile(rf"(?:[ \t:=#是为号码的\"'“「【(\[]|no\.?|改成|换成|分别){{0,6}}+{_EARLIER}")
_AFTER = re.compile(r" ?(?:\(|[，,]?这?是[我他她你您]?们?的?新?|这[个张])")


def cue(text: str, start: int, end: int, *, close: bool = False) -> str | None:
    """The label that the words around a span give it. OTHER overrules a check, so it must be `close`."""
    if before := list(_CUE.finditer(text, max(start - _REACH, 0), start)):
        last = before[-1]
        if (_CLOSE if close or last.lastgroup == OTHER else _NEAR).fullmatch(text, last.end(), start):
            return last.lastgroup
    if (link := _AFTER.match(text, end)) and (after := _CUE.match(text, link.end())):
        # In 138…(订单号123), the cue belongs to the next number.
        return None if re.match("[ :是为]*[0-9a-z]", text[after.end() : after.end() + 4]) else after.lastgroup
    return None
