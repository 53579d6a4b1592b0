"""Made-up feedback and rejections, model-labelled: each key is one fault and its class, said in several ways."""

# The cues and the threshold were chosen on these.
TUNING = {
    ("invented quote", "A"): [
        "This quote is not in any review, it looks made up.",
        "I searched the reviews and nobody wrote that sentence. The quote is invented.",
        "这条引用在原始评论里根本找不到，是编造的。",
        "The report cites a customer quote that does not exist",
    ],
    ("overclaim", "A"): [
        "It calls the kettle a guaranteed best seller, which no evidence supports.",
        "Saying it will surely be a best seller is an unsupported claim",
        "说这款产品一定会成为爆款，没有任何依据。",
        "Where is the proof that this is certain to sell best? Overclaiming.",
    ],
    ("old reviews", "B"): [
        "The reviews are too old, most are from 2019.",
        "Data is outdated; these products were replaced years ago",
        "评论数据太旧了，都是三年前的。",
        "Stale reviews, nothing from this year.",
    ],
    ("small sample", "B"): [
        "Only 31 reviews? That is too few to conclude anything.",
        "The sample is too small to trust",
        "样本量太小，只有四十条评论。",
        "Not enough reviews behind these findings.",
    ],
    ("wrong products", "B"): [
        "Half of the ASINs are accessories, not hair dryers.",
        "The product pool has irrelevant items such as cases and cables",
        "商品池里混进了很多配件，不是这个品类。",
        "These reviews are about a different product category.",
    ],
    ("too long", "C"): [
        "The summary is far too long.",
        "Too wordy, please make the summary shorter",
        "摘要太啰嗦了，请精简。",
        "I cannot get through the summary in one screen, cut it down.",
    ],
    ("vague advice", "C"): [
        "The recommendations are too vague to act on.",
        "Generic advice, nothing actionable",
        "建议太空泛，没法落地。",
        "Findings read like platitudes. What exactly should we do?",
    ],
    ("no competitors", "D"): [
        "There is nothing about competitors.",
        "Missing a comparison with rival brands",
        "缺少竞品对比。",
        "Please add how competing brands do on these points.",
    ],
    ("no prices", "D"): [
        "It does not mention price at all.",
        "Missing: what price range buyers accept",
        "没有提到价格区间。",
        "Please include pricing information.",
    ],
    ("blank chart", "E"): [
        "The chart is blank in my browser.",
        "Graphs do not load on page 2",
        "图表显示不出来。",
        "The sentiment chart fails to render.",
    ],
    ("export", "E"): [
        "The Excel export is broken.",
        "Downloading the workbook gives an error",
        "导出的 Excel 打不开。",
        "Cannot open the exported spreadsheet.",
    ],
    ("sarcasm", "F"): [
        "A sarcastic review was counted as praise.",
        "It misreads irony: 'great, it died in a day' is positive here",
        "反讽的评论被当成了好评。",
        "Sarcasm is taken literally.",
    ],
}

# Nothing was chosen on these. They have the same author as the cues, so real remarks will do worse.
UNSEEN = {
    ("safety charge", "A"): [
        "The report says the dryer catches fire, but no review reports a fire.",
        "Fire hazard? I can't find a single buyer who said so.",
        "报告说吹风机会起火，可是评论里没人这么说。",
        "That claim about fires has no source.",
    ],
    ("medical claim", "A"): [
        "We cannot say that it cures hair loss, the buyers never claimed it.",
        "The hair regrowth claim is fabricated",
        "“治疗脱发”这个说法是凭空捏造的。",
        "Remove the bit about treating baldness, it isn't true.",
    ],
    ("paid reviews", "B"): [
        "Lots of these five-star reviews look bought.",
        "Fake reviews are skewing the praise",
        "好评里有很多是刷的。",
        "You should filter out the paid reviews.",
    ],
    ("few videos", "B"): [
        "Hardly any TikTok videos were collected.",
        "Only 6 posts from TikTok, that's not a basis",
        "TikTok 的数据太少了。",
        "We need more TikTok data.",
    ],
    ("alike personas", "C"): [
        "The two personas are basically the same person.",
        "Personas are too similar to each other",
        "几个用户画像太雷同，看不出区别。",
        "I can't tell persona 1 from persona 2.",
    ],
    ("stiff Chinese", "C"): [
        "The Chinese reads like machine translation.",
        "Awkward Chinese translation in the findings",
        "中文翻译很生硬。",
        "中文读起来不通顺，像机翻。",
    ],
    ("regulation", "D"): [
        "It ignores EU certification requirements.",
        "What about CE marking and compliance rules?",
        "没有考虑欧盟的认证和合规要求。",
        "Regulatory requirements for Europe should be covered.",
    ],
    ("earlier study", "D"): [
        "Last year's study of this category is not taken into account.",
        "Why no reference to our previous report?",
        "没有参考去年做过的研究。",
        "Please include what our earlier study found.",
    ],
    ("sums", "E"): [
        "The percentages add up to 112.",
        "Shares in the table don't add up",
        "表格里的百分比加起来不对。",
        "The total of the percentages is more than 100%.",
    ],
    ("link", "E"): [
        "The link in the email is dead.",
        "Clicking the report link gives a 404",
        "邮件里的链接打不开。",
        "The emailed link doesn't work for me.",
    ],
}
