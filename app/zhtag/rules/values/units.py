"""Units of measurement and measure words."""

from zhtag.rules.values.patterns import any_of, either, table

_KINDS = {
    "length": """
        km 公里 千米 km ㎞; m 米 公尺 m; cm 厘米 公分 cm ㎝; mm 毫米 公厘 mm ㎜; μm 微米 μm;
        nm 纳米 奈米 nm; dm 分米; in 英寸 英吋 吋; ft 英尺 英呎 呎; mi 英里; 丈 丈; 尺 尺; 寸 寸;
        台尺 台尺; 海里 海里 海浬; 光年 光年""",
    "area": """
        km² 平方公里 平方千米 km² km2; m² 平方米 平方公尺 平米 平方 平 m² m2 ㎡;
        cm² 平方厘米 平方公分 cm² cm2; mm² 平方毫米 mm²; ft² 平方英尺 平方呎; mi² 平方英里; in² 平方英寸;
        ha 公顷; 亩 亩; 英亩 英亩; 坪 坪""",
    "volume": """
        m³ 立方米 立方公尺 立方 m³ m3; cm³ 立方厘米 立方公分 cm³; km³ 立方公里 立方千米; L 升 公升 l;
        mL 毫升 ml; 加仑 加仑""",
    "weight": """
        t 吨 公吨; kg 公斤 千克 kg ㎏; g 克 公克 g; mg 毫克 mg ㎎; μg 微克 μg; lb 磅; oz 盎司; 斤 斤;
        台斤 台斤; 两 两; 克拉 克拉""",
    "degrees": "°C 摄氏度 ℃ °c 度c; °F 华氏度 ℉ °f 度f; ° °; 度 度",
    "age": "岁 岁 周岁",
    "other": """
        m/s m/s 米/秒 米每秒; km/h km/h 公里/小时 公里每小时 千米/小时 千米每小时; W 瓦 瓦特 w;
        kW 千瓦 kw; MW 兆瓦; GW 吉瓦; Wh 瓦时; kWh 千瓦时 千瓦小时 kwh; MWh 兆瓦时; GWh 吉瓦时;
        V 伏 伏特 v; kV 千伏 kv; kVA 千伏安 kva; mAh 毫安时 mah; mA 毫安; Hz 赫兹 hz;
        kHz 千赫 千赫兹 khz; MHz 兆赫 兆赫兹 mhz; GHz ghz; kcal 千卡 大卡 kcal; kJ 千焦 kj; dB 分贝 db;
        hPa 百帕 hpa; kPa 千帕 kpa; MPa 兆帕 mpa; KB kb; MB mb 兆字节; GB gb; TB tb; Kbps kbps;
        Mbps mbps; Gbps gbps; mmHg mmhg 毫米汞柱; 马力 马力; 像素 像素; 字节 字节; 倍 倍""",
}
# From each spelling to its symbol, and to what it measures.
MEASURES = {name: symbol for rows in _KINDS.values() for name, symbol in table(rows).items()}
KINDS = {name: kind for kind, rows in _KINDS.items() for name in table(rows)}

COUNTERS = frozenset(
    [
        *"个位名人口户家次遍趟件只条张台辆架艘部本册页篇首封份套双对副瓶杯碗盒箱包袋罐桶支根颗粒枚片棵株朵头匹",
        *"间栋幢座所层项种类款批笔单场轮局集例起宗票股字门节顿晚处组幅道圈步分里",
        *(vehicle + "次" for vehicle in "人架班场台辆车"),
        "周年",
    ]
)

# The measure words that 半 may follow, as in 两杯半.
HALVED = frozenset("个杯瓶碗圈盒包袋箱桶罐层片颗根块页")

# Words whose first character is no unit, whatever number they follow.
_WORDS = """
    晚会 票房 里程 部落 字头 口味 口腔 平衡 元年 元月 元宝 毛发 条款 个股 升高 起飞 起源 步兵 对冲
    元素 元旦 元宵 元宇宙 人口 平台 平均 平板 平民 分之 升级 升格 升至 升到 道歉 克服 克隆 度假 度过
    台湾 台北 台南 台中 台风 本土 本地 本届 本赛 名单 名校 家庭 首度 首次 首播 首发 首演 首届 首都
    首飞 首先 对决 对比 对手 节目 门票 门槛 股份 股东 股权 股市 单位 单曲 单元 项目 条件 位于 位置
    位数 处理 组织 组成 集团 起火 支持 支付 支出 根据 包括 包含 包邮 套餐 分别 分析 分布 分享 分为
    分手 分店 类似 批准 局长 例如 双十 双打 双冠 字母 丈夫 部门 部队 部委 折叠 毛利 毛巾 毛衣 角色
    成员 成立 成为 成功 成果 成长 成本 成绩 成都 成就 成交 元老 元首
"""
# Straight after Arabic digits these are mostly a unit and the next word, as in 3人工作.
_OTHER_WORDS = """
    元化 克制 升值 升学 米饭 米粉 米兰 人民 人员 人物 人类 人才 人工 名称 名牌 名字 名义 家长 家乡
    家族 家具 家电 台阶 部分 部署 条例 条约 只是 只有 只能 只要 对于 对话 本来 本身 本质 本科 所以
    所有 所谓 处于 组合 头条 头发 头部 门口 分配 分成 分类 分子 分期 分支 分数 起来 起步 单独 层次
    层面 场景 场所 节点 节约 节省 节气 根本 类型 类别 种植 种族 间接 轮胎 轮车 集中 集成 股票 户外
    口径 步骤 步枪 片区 批评 笔记 副主 副总 道路 道口 里面 里的 里店 里桥 里庄 里屯 里堡 里铺 里河
    座位 座谈 两个 两种 两者 起诉
"""
NOT_A_UNIT = either(
    any_of(_WORDS.split()),
    f"(?<![0-9]){any_of(_OTHER_WORDS.split())}(?!(?<=起诉)讼)",
    "(?<![0-9]{2})(?<![0-9]{2} )平",  # 3胜2平
    "两[人个位名次年天度岁会岸栖倍]",
    "双 ?1[12]|(?<=朝.)晚",
)
