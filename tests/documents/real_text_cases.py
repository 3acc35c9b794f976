"""Text as people have it. The sentences and what is expected of them are model-labelled.

A bar stands between sentences. Each case gives what the model should read of them.
"""

CLEANING = [
    ("Lt. Col. Baker led the raid.", "Lt. Col. Baker led the raid ."),
    ("The sta\ufb00 con\ufb01rmed the \ufb02ight.", "The staff confirmed the flight ."),
    ("The bank ap\u00adproved the loan.", "The bank approved the loan ."),
    ("The bank ap\u00ad\nproved the loan.", "The bank approved the loan ."),
    ("\u200eMia \u202asigned\u202c the le\u200base.\u2060", "Mia signed the lease ."),
    ("Mia signed\u200bthe lease.", "Mia signed the lease ."),
    ("Ｍｉａ　ｓｉｇｎｅｄ　ｉｔ．", "Mia signed it ."),
    ("\x1b[1;31mThe build\x1b[0m failed.", "The build failed ."),
    ("The plant pro-\r\n  duces steel.", "The plant produces steel ."),
    ("A well-\nknown chef cooked.", "A well - known chef cooked ."),
    ("We saw short-\nand long-term gains.", "We saw short - and long - term gains ."),
    ("We *really* __liked__ ***the*** _new plan_.", "We really liked the new plan ."),
    ("**We left.\nThey stayed.**", "We left . | They stayed ."),
    ("Read [the guide](https://example.org/a_b) and run `make`.", "Read the guide and run make ."),
    ('<a href="/x" class=big>Ben</a> &amp; Jo&nbsp;left&#46;', "Ben & Jo left ."),
    ("<style>p {\n\ncolor: red }</style><!-- old.\n -->Jo left.", "Jo left ."),
    (
        "> The vendor sent\n> the wrong part.\n>\n>> Jo knew",
        "The vendor sent the wrong part . | Jo knew",
    ),
    ("Jo left.<script>Al ran away.</script>", "Jo left ."),
    (">50% of them left.", ">50 % of them left ."),
    ("Jo may <del>not</del> ~~ever~~ go.", "Jo may go ."),
    (
        "Add a <script> tag\n\nJo set x=1\n\nEnd with </script> then",
        "Add a < script > tag | Jo set x=1 | End with < /script > then",
    ),
    ("Type <!-- first\n\nJo left\n\nthen -->", "Type < ! -- first | Jo left | then -- >"),
    ("> can you send it\nI sent it", "can you send it | I sent it"),
    ("She sighed,--and he laughed.", "She sighed , -- and he laughed ."),
    ("The vet -who knew us- waved;we left.", "The vet - who knew us - waved ; we left ."),
]

UNHARMED = [
    "10:30 suits me.",
    "We know that x<y and y>z.",
    "If a<b and c>d, stop.",
    "It computes 2*3*4 and a * b * c and 2**8 or 3**2.",
    "Rename snake_case_name to _private and call __init__ again.",
    "AT&T; R&D and Q&A moved.",
    "Call f(*args, **kwargs) on *.py and *.txt files.",
    "It returns a List<String> from items[0](x).",
    "Write to <ana@example.org> about the <div> element.",
    "It covers 5 m² at ½ the cost™.",
    "Clauses (a) and (b) of section 2 apply.",
    "Both (a) cats and (b) dogs eat meat.",
    "Remember: lock the door.",
    "See https://xn--bcher-kva.example/a--b?x=1&copy=2 now.",
]

LAYOUT = [
    ("00:12 we sold it\n00:15 they bought it", "we sold it | they bought it"),
    (
        "Jo Park  10:32 AM\nwe shipped it\nAl Roy  10:33 AM\ni tested it",
        "we shipped it | i tested it",
    ),
    ("user: fix it\nassistant: done\nuser: thanks", "fix it | done | thanks"),
    ("We asked the National\nScience Foundation.", "We asked the National Science Foundation ."),
    ("## Setup\nInstall it first", "Setup | Install it first"),
    ("Results\n=======\nwe won", "Results | we won"),
    ("Annual Report\nThe company grew.", "Annual Report | The company grew ."),
    ("She sold the house to\nMaria Lopez in May.", "She sold the house to Maria Lopez in May ."),
    ("There are two\nreasons: cost and time.", "There are two reasons : cost and time ."),
    ("<h1>News</h1><ul><li>Jo won</li><li>Al lost</li></ul>", "News | Jo won | Al lost"),
    ("| Jo won | Al lost |\n|---|---|", "Jo won | Al lost"),
    ("09:15 <kim> ship it\n09:16 <raj> i shipped it", "ship it | i shipped it"),
    ("kim: who took it\nraj: i did", "who took it | i did"),
    ("DR. WU: we ran it\nSpeaker 2: and it worked", "we ran it | and it worked"),
    (
        "1\n00:00:01,000 --> 00:00:03,500\nWe found it\n\n2\n00:00:04,000 --> 00:00:05,000\nRun!",
        "We found it | Run !",
    ),
    ("WEBVTT\n\n00:01.000 --> 00:02.000 align:start\n<v Jo>We found it", "We found it"),
]

LISTS = [
    ("- Do not:\n  - smoke;\n- take pills", "Do not smoke ; | take pills"),
    (
        "<ul><li>Do not:<ul><li>smoke</li><li>cook</li></ul><li>take pills</ul>",
        "Do not smoke / Do not cook | take pills",
    ),
    (
        "Do not:\n(a) keep a dog. Cats are fine.\n(b) smoke. We check.",
        "Do not keep a dog . Cats are fine / Do not smoke . | We check .",
    ),
    (
        "Jo shall:\n(a) Pay rent\n(b) Repair the roof\nThe Landlord agrees.",
        "Jo shall pay rent / Jo shall repair the roof | The Landlord agrees .",
    ),
    (
        "You may not do any of the following:\n(a) smoke;\n(b) cook.",
        "You may not do any of the following / You may not smoke / You may not cook .",
    ),
    (
        "1. Guests must not (a) smoke (b) cook.\n2. Rent is due monthly.",
        "Guests must not smoke / Guests must not cook . | Rent is due monthly .",
    ),
    (
        "You must not (1) copy it, (2) sell it or (3) rent it.",
        "You must not copy it / You must not sell it / You must not rent it .",
    ),
    (
        "Staff may never:\n\n- Share keys\n- Prop doors\n\nGuards check.",
        "Staff may never share keys / Staff may never prop doors | Guards check .",
    ),
    (
        "4. The Buyer agrees to:\n\n  a) pay the price;\n\n  b) take the goods.\n5. Notices",
        "The Buyer agrees to pay the price / The Buyer agrees to take the goods . | Notices",
    ),
    (
        "The Agent shall:\n1. Keep records.\n2. File returns.",
        "The Agent shall keep records / The Agent shall file returns .",
    ),
    (
        "The Agent:\n(a) shall keep records; and\n(b) shall not:\n(i) lend;\n(ii) borrow.",
        "The Agent shall keep records / The Agent shall not lend / The Agent shall not borrow .",
    ),
    (
        "Guests shall not, without consent: (a) smoke; or (b) cook.",
        "Guests shall not , without consent , smoke / Guests shall not , without consent , cook .",
    ),
    (
        "- Do not:\n  - smoke\n  - drink\n- Take the pills",
        "Do not smoke / Do not drink | Take the pills",
    ),
    ("1. Do not:\n\t1. smoke;\n2. Take the pills", "Do not smoke ; | Take the pills"),
    (
        "You should:\n- never:\n  - smoke\n  - drink\n- rest",
        "You should never smoke / You should never drink / You should rest",
    ),
    (
        "You should:\n1. never:\n   a) smoke\n   b) drink\n2. rest",
        "You should never smoke / You should never drink / You should rest",
    ),
    (
        "Do not:\n   i. smoke\n  ii. drink\n iii. drive",
        "Do not smoke / Do not drink / Do not drive",
    ),
    (
        "We agree as follows:\n(a) The Buyer pays.\n(b) The Seller ships.",
        "We agree as follows : | The Buyer pays . | The Seller ships .",
    ),
]

CHINESE = [
    ("第一章 总则\n为了保护环境，制定本\n法。", "第一章总则|为了保护环境，制定本法。"),
    ("小王买了书.他走了.", "小王买了书.|他走了."),
    ("小王**买**了<b>书</b>。[3]他走了。", "小王买了书。|他走了。"),
    ("# 通知\n小王买了ＡＢＣ，很\u200b高兴。", "通知|小王买了ABC，很高兴。"),
    ("小王：我买了书\n小李：我也买了", "我买了书|我也买了"),
    ("承租人不得：（一）转租房屋；（二）饲养动物。", "承租人不得转租房屋/承租人不得饲养动物。"),
    ("乙方应当：\n1、交付货物；\n2、购买保险。", "乙方应当交付货物/乙方应当购买保险。"),
]

SPLITTING = [
    "The mill burned in 1871.[2][3]| Workers rebuilt it.[citation needed]",
    "Sales fell. [7]| Nobody knew why.",
    "The trial ended early.12| Doctors objected.",
    "Lindqvist et al. (2004) repeated it.",
    "Cpl. Adeyemi and Insp. Novak searched the van.",
    "She runs the Inst. for Marine Research.",
    "Add 2 tbsp. of oil and 3 oz. butter.",
    "It breaches reg. 12 and sched. 3 of the act.",
    "He phoned the Natl. Weather Service.",
    "Wham! released the song in 1984.",
    "She takes vitamin D.| Her doctor insisted.",
    "We met in room C.| Nobody came.",
    "John F. Kennedy met J. K. Smith.",
    "They moved to the U.S.| Their son stayed.",
    "The U.S. Senate met at 9 a.m. on Monday.",
    "`` Go home ! ''| He left .",
    "The vote ended at 6 p.m.| Delegates cheered.",
    "It opens at 9 a.m.| NATO staff come early.",
    "It opens at 9 a.m. Monday, or 4 a.m. New York time, or 8 a.m. GMT on Friday.",
    "At 5 p.m. Ministers left.",
    "She joined Acme Ltd.| Investors cheered.",
    "Acme Corp. Chairman Ana Lee left.",
    'The choir sang "Wake! Wake! (It Is Day)" in a barn.',
    'Our club staged "Stop! Thief! The Opera" in May.',
    '"Stop! Thief! The Opera" opened in May.',
    "They sang “Wait! I Am Coming.”| We left.",
    "He flew to the U.S.| Officials objected.",
    "He said that the U.S. Marines landed.",
    'I read "Who Is There? A Novel" twice.',
    "The sign read 'Danger! Keep out' in red.",
    "We saw Mamma Mia! Here We Go Again last night.",
    'She cried, "Run!| The barn is on fire!"| We ran.',
    '"We won!| They lost," he said.',
    'He said "We won.| They lost."| I left.',
]

MIXED_SPLITTING = [
    "The mayor opened the bridge.|市长开通了大桥。",
    "市长开通了大桥.|The mayor opened the bridge.",
    "Did he leave?|他走了吗？",
    "The talks ended at 5 p.m.|会谈结束了。",
    "Mayor opens bridge|\n市长周一开通了大桥。",
    "如果明天下雨，|\nIf it rains tomorrow,",
    "他在大学毕业以后又去美国读了三年书，最后毕业于\nHarvard University。",
    "She went to\n北京大学 on Monday.",
    "Dr.王在Yahoo!工作。",
    "Apple Inc.发布了新手机。",
    "比分是3比2.|他们赢了.",
    "我们装了 Python 3.9.| 同事改了脚本.",
    "产量增长了15%.|价格是3.5万元.",
    "步骤如下：1.打开电源；2.按下开关。",
    "步骤是1.打开电源2.按下开关。",
    "我们看了《快跑！小狗》这部电影。",
    "他喊着“加油！加油！”冲过了终点。",
    "他说：“快跑！|APP着火了！”|大家都跑了。",
    "第三条 单位应当支付工资|\n第四条 工人有权休息。",
]

# A bar stands where the model begins to read.
LABELS = [
    "第三条 |单位应当支付工资。",
    "第三条|单位应当支付工资。",
    "第一百二十条之一\u3000|伪造货币的，处以罚金。",
    "|第三条规定了工资。",
    "|第三条路通往山顶。",
    "本报讯（记者 李明）|市政府批准了计划。",
    "【本报讯】|市政府批准了计划。",
    "新华社北京3月1日体育专电（记者李明）|球队赢了。",
    "本报北京3月1日电 记者李明报道：|市政府批准了计划。",
    "（中央社記者李明台北1日電）|市政府批准了計畫。",
    "本报讯 记者李明报道 |市政府批准了计划。",
    "|据新华社消息，央行降息了。",
    "|公司3月1日电话通知了他。",
    "|网络通讯中断了。",
    "LONDON (Reuters) - |The bank cut rates.",
    "Article 3 |The Tenant shall pay.",
    "|Section 8 Housing helps.",
]
