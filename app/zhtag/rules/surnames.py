"""What Chinese names are made of, in Simplified script and in Latin letters."""

SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭林罗郑梁谢宋唐许韩冯邓曹彭肖萧田董袁潘蒋蔡余杜叶程苏魏吕丁沈姚卢姜崔"
    "钟谭陆汪范金石廖贾夏韦傅邹孟熊秦邱江尹薛闫阎段雷侯龙史陶黎贺顾毛郝龚邵钱严覃武戴莫孔汤温康施牛樊葛邢"
    "齐乔伍庞颜倪庄聂章鲁岳翟殷詹申耿兰焦俞柳祝尚符舒阮柯纪梅童凌毕季裴霍涂苗谷曲翁冉骆蓝尤辛靳柴鲍喻祁蒲"
    "滕屈饶牟艾穆卓古吉缪项芦褚娄窦戚岑宫卜冷晏席卫柏宗瞿桂佟臧闵苟邬卞姬仇栾隋刁沙荣巫寇桑郎甄丛仲虞敖巩"
    "佘苑迟邝匡鞠荆冀胥鄢谌奚粟冼蔺仝郜阚屠朴禹祖漆卿狄晁芮扈阙邸雍辜裘邰濮赖洪盛欧丘麦蒙廉郁晋楚嵇亓逯宓"
    "尉茹鹿茅竺湛戎池邴綦乜檀慕燕钮闻储郗鄂沃惠"
)
# These also end everyday words, such as 对于 and 任何, or are words themselves.
WORDS_TOO = (
    "高何曾于任方白万常文安易关左包付向成单解查管连路车全时明应宁华简游米花"
    "边商南乐甘景原满代谈师云海元强农习权房阳"
)
COMPOUND = "欧阳|司马|上官|诸葛|皇甫|尉迟|公孙|慕容|司徒|令狐|夏侯|宇文|长孙|端木|南宫|东方"
SURNAME = f"(?:{COMPOUND}|[{SURNAMES}{WORDS_TOO}])"

# The characters that given names mostly have.
GIVEN = (
    "伟芳娜敏静丽强磊军洋勇艳杰娟涛明超秀霞平刚桂英华文玉兰红建国志海春金林德永荣云成庆新福俊辉峰东清光忠"
    "祥晓小龙凤梅琴珍萍飞波斌宇浩凯健鹏亮鑫宁欣雪慧婷颖倩琳璐丹燕玲莉芬蓉莹媛洁佳嘉怡悦涵萱轩梓子思雨诗语"
    "若一亦依伊诺然泽博昊皓睿瑞晨辰宸阳旭天星月山江河川松柏森彬楠桐枫杨柳竹菊荷莲芝花香翠淑惠贤良仁义礼智"
    "信孝友恩爱美善真正安康乐喜吉利顺兴旺盛昌隆富贵宝财发达世家宗祖传继承绍延长久远宏洪鸿弘宽广大元中民生"
    "学书才立力功胜武威雄豪毅坚锋锐钢铁铭锦钧钰银珠珊瑚琪琦瑶瑾璇玮珂琼瑛璋琛瑜玥珏环碧青蓝紫彤素彩虹雯霖"
    "露霜冰凌寒冬秋夏晴曦昕晖晶昭晗昱煜炜烨焱炎灿焕耀照熙燃源润淼沛沐汐洲涌潇澜溪滨淳渊湘泉汉治少幼先启开"
    "振展扬跃进升腾翔翼羽鸣鹤雁鸾麟麒骏驰虎彪豹震雷霆坤乾培基堂城坪均圣增奎岩岚峻崇岳屹巍岭石田野原园圆方"
    "维纬经绪纯绮缘练绵妍妮娅娇姗姣娥婉婕婧娴嫣妙如姿媚蕾薇菲萌茜芸蕊芷芮苗茹荔莎菁蓓蔚茂荃萧艺芊苒蕴菡茵"
    "芹莺芙蒙荫萃葵莞可心忆恬恒悠惜意慈愉怀念忻懿情想希望梦灵秉和君卿臣士彦哲贞谦诚训谊诏谨咏吟含品唯容宜"
    "宛定寿守宪宾寅密亚京亭仪伦伯仲佑俐保修倍儒兆克全其典冠凡初剑劲勋勤千卓南卫厚双古向啸坦壮奇奕奥存孟季"
    "实尚尧岗州帅帆常年应庭廷弛征彰徽战拓挺捷政敬斐斯旋昆昀易映显晋普景曼朋朗朝本权杏来杭枝柔柯标栋树根格"
    "桃桥梁棋棠楚楷榕樱橙欢歌毓水汝沁沙泓泰津淇添湖满漫澄灏烈炳煌熠献玫珺琨璞甜申留登百益盈相眉祺禄禹禾科"
    "秦程稳穗章童端笑筠筱简米粤翰耕联聪育胤能臻致舒舟航艾芯苏茗莱菱营蕙虔融行衍裕观言誉谷贝贺赛赫起越路轶"
    "辕辽迅运连迎迪通逸道邦郁里量鉴钊钦铃铮锡镇闯闻阔陆陶隽雅霄霏靖韦音韵韶顶颂颜风馨驹高魁鲁黎默鼎齐二三"
    "四五六七九万丰丞之乃亨代令作佩侠俏允兵冲凝加占叶同名周团圳声夫妹姝娣娓孜宣将居峥巧帼幸序弟归得忱怿恺"
    "旦旻晟晔更木朵果植殿泳洛淮淞滢濛火炯爽珈珉珑球理琰瑄璟甫畅祯积竞笛筑群羿耘自至舜芃苑茉莘蓁蔓薰西觉记"
    "诒贻辛述选遥酉采霓非韬北"
)
TITLE = (
    "先生|女士|小姐|太太|老师|医生|大夫|护士|经理|主任|律师|师傅|阿姨|同学|警官|老板|叔叔|奶奶|爷爷|大爷|大妈"
)

LATIN_SURNAMES = """
wang li zhang liu chen yang huang zhao wu zhou xu sun ma zhu hu guo he lin gao luo zheng liang xie song tang
han feng deng cao peng zeng xiao tian dong pan yuan cai jiang yu du ye cheng wei su lv lu ding ren yao shen
zhong cui tan fan liao shi jin jia xia fu fang zou xiong bai meng qin qiu hou yin xue yan duan lei long tao
mao hao gu gong shao wan qian dai ou mo kong xiang chang kang yi qiao lai wen ouyang zhuang nie ni pang hong
wong chan lee cheung lau ng leung ho lam chow yip tsang kwok chiu chou tsai hsu hsieh kuo chiang chao lim
goh
"""
ENGLISH_NAMES = """
aaron adam alan albert alex alice allen amanda amy andrew andy angela ann anna annie anthony ben betty bob
bonnie brian bruce carol catherine cathy charles charlie chloe chris christine cindy claire daisy daniel
danny david dennis diana doris eddie edward elaine ella ellen emily emma eric ethan eva fiona frank gary
george gloria grace hannah harry helen henry ian irene ivan ivy jack jackie jacky james jane janet jason
jeff jennifer jenny jerry jessica jessie jim jimmy joanna joe john johnny joyce judy justin karen kate kathy
kelly ken kevin larry laura leo leon lily linda lisa louis lucas lucy maggie mandy maria martin mary matthew
melody michael michelle mike monica nancy nick nicole nina olivia patrick paul peggy peter rachel raymond
rebecca richard rita robert roger ryan sally sam samuel sandy sara sarah sharon shirley simon sophia sophie
stanley stella stephen steve steven susan teresa thomas tiffany tim tina tom tommy tony tracy vicky victor
vincent vivian wendy william winnie yvonne zoe
"""
