"""Currencies, units and measure words."""

import re
from collections.abc import Iterable


def _table(rows: str) -> dict[str, str]:
    """Rows are parted by semicolons. Each holds a symbol, then its spellings."""
    return {name: symbol for symbol, *names in map(str.split, rows.split(";")) for name in names}


def any_of(words: Iterable[str]) -> str:
    return "(?:" + "|".join(map(re.escape, sorted(words, key=len, reverse=True))) + ")"


# Several countries' money goes by the names in the row "?".
CURRENCIES = _table(
    "CNY 元 圆 块 块钱 元钱 人民币 元人民币 块人民币 rmb cny 元rmb ¥; USD 美元 美金 美刀 usd us$ $;"
    "EUR 欧元 eur €; GBP 英镑 镑 gbp £; JPY 日元 日圆 日币 円 jpy jp¥; KRW 韩元 韩圆 韩币 krw ₩;"
    "HKD 港元 港币 元港币 hkd hk$; TWD 台币 新台币 元台币 元新台币 twd ntd nt$; MOP 澳门元 澳门币;"
    "AUD 澳元 澳币 澳大利亚元 aud a$; CAD 加元 加币 加拿大元 cad c$; SGD 新元 新币 新加坡元 sgd s$;"
    "NZD 新西兰元 纽币 nzd; CHF 瑞士法郎 瑞郎 chf; RUB 卢布; THB 泰铢; VND 越南盾; INR 印度卢比 ₹;"
    "IDR 印尼盾; MYR 林吉特 令吉 马币; BRL 雷亚尔; ZAR 兰特;"
    "? 法郎 马克 卢比 比索 克朗 里拉 第纳尔 先令 美分 便士"
)
SIGNS = [name for name in CURRENCIES if name[-1] in "¥$€£₩₹币" or name.isascii()]

MEASURES = _table(
    "km 公里 千米 km ㎞; m 米 公尺 m; cm 厘米 公分 cm ㎝; mm 毫米 mm ㎜; μm 微米 μm; nm 纳米 nm;"
    "km² 平方公里 平方千米 km² km2; m² 平方米 平方公尺 平米 平方 平 m² m2 ㎡; cm² 平方厘米 cm²; ha 公顷;"
    "m³ 立方米 立方公尺 立方 m³ m3; L 升 公升 l; mL 毫升 ml; t 吨 公吨; kg 公斤 千克 kg ㎏; g 克 公克 g;"
    "mg 毫克 mg ㎎; μg 微克 μg; °C 摄氏度 ℃ °c; °F 华氏度 ℉ °f; ° °; m/s m/s 米/秒 米每秒;"
    "km/h km/h 公里/小时 公里每小时 千米/小时; W 瓦 瓦特 w; kW 千瓦 kw; MW 兆瓦; GW 吉瓦; kWh 千瓦时 kwh;"
    "V 伏 伏特 v; kV 千伏 kv; mAh 毫安时 mah; mA 毫安; Hz 赫兹 hz; kHz 千赫 khz; MHz 兆赫 mhz; GHz ghz;"
    "kcal 千卡 大卡 kcal; kJ 千焦 kj; dB 分贝 db; hPa 百帕 hpa; kPa 千帕 kpa; MPa 兆帕 mpa;"
    "KB kb; MB mb; GB gb; TB tb; Kbps kbps; Mbps mbps; Gbps gbps; mmHg mmhg 毫米汞柱;"
    "in 英寸; ft 英尺; mi 英里; lb 磅; oz 盎司; 斤 斤; 两 两; 亩 亩; 尺 尺; 寸 寸; 海里 海里; 光年 光年;"
    "克拉 克拉; 加仑 加仑; 马力 马力; 像素 像素; 字节 字节; 兆 兆; 度 度; 岁 岁 周岁; 倍 倍"
)

COUNTERS = (
    *"个位名人口户家次遍趟件只条张台辆架艘部本册页篇首封份套双对副瓶杯碗盒箱包袋罐桶支根颗粒枚片棵株朵头匹",
    *"间栋幢座所层项种类款批笔单场轮局集例起宗票股字门节顿晚处组幅道圈步分里",
    *(vehicle + "次" for vehicle in "人架班场台辆车"),
    "周年",
)

# After a Chinese numeral, these words show that their first character is no unit.
NO_UNIT = (
    "(?!元[素旦]|人口|平[台均板]|(?<![0-9]{2})平(?![方米])|分[之钟]|(?<![0-9])(?:元[宵老首化]|克[服隆制]|度[假过]|升[级值学]|米[饭粉兰]|人[民员物类才工]"
    "|名[称单牌字义]|位[于置]|家[庭长乡族具电]|台[湾风阶]|部[分门队委署]|条[件例约]|项目|只[是有能要]|对[于话]"
    "|本[来身地质科]|所[以有谓]|首[先都]|处[理于]|组[织成合]|头[条发]|门[票口]|分[别析布配享为成类子公期支数]"
    "|起[来步诉]|单[位元独]|层[次面]|场[景所]|节[目点约省气]|包[括含邮]|支[持付出]|根[据本]|类[似型别]|种[植族]"
    "|间接|轮[胎车]|集[团中成]|股[份票东]|字母|户外|口径|步[骤枪]|片区|批[准评]|笔记|副[主总]|道[路口]"
    "|里[面的店桥庄屯堡铺河]|局长|例如|座[位谈]|两[个种者]|马克思))"
)
