"""The bundled Chinese model, and how sentences reach it."""

import pickle

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

import srl_plugin
from srl_plugin import SrlError, formats, loading
from srl_plugin.language.identifying import is_chinese
from tests.support import ROOT

GAVE = "他昨天把书交给了张三。"
ROLES = [("ARG0", "他"), ("ARGM-TMP", "昨天"), ("ARG1", "书"), ("ARG2", "张三")]


@pytest.fixture(scope="module")
def label():
    return srl_plugin.load()


def roles_of(verb):
    return [(argument.role, argument.text) for argument in verb.arguments]


def test_the_answer_is_in_words(label):
    [sentence] = label(GAVE).sentences
    [gave] = sentence.verbs
    assert sentence.words == ("他", "昨天", "把", "书", "交给", "了", "张三", "。")
    assert (gave.verb, gave.lemma, gave.pos, gave.sense) == ("交给", "交给", "verb", None)
    assert roles_of(gave) == ROLES
    meanings = [argument.meaning for argument in gave.arguments]
    assert (gave.frame, meanings) == ("Giving", ["donor", "time", "theme", "recipient"])


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("宁德时代起诉了中创新航。", {"arg0": "宁德时代", "arg1": "中创新航", "time": None}),
        ("腾讯将收购搜狗。", {"lemma": "收购", "status": "future", "frame": "Commerce_buy"}),
        ("营业收入12.4亿元，同比增长8.2%。", {"lemma": "增长", "arg1": "营业收入"}),
        ("我看不懂这本书。", {"lemma": "看懂", "negated": True}),
        ("警方表示，司机已经离开。", {"lemma": "离开", "status": "happened", "source": "警方"}),
        ("她是老师。", {"lemma": "是", "frame": None, "arg0_meaning": None}),
    ],
)
def test_an_event_says_what_the_sentence_says(label, text, cells):
    assert any(cells.items() <= event.items() for event in label(text).events())


def test_one_frame_covers_both_languages(label):
    events = label("Ana bought a bike. 小王购买了一辆自行车。").events()
    assert [event["frame"] for event in events] == ["Commerce_buy", "Commerce_buy"]


def test_adjectives_and_heads(label):
    [cold] = label("今天的天气很冷。").verbs
    assert (cold.verb, cold.pos) == ("冷", "adjective")
    [subject] = [argument for argument in cold.arguments if argument.role == "ARG0"]
    assert cold.sentence.words[subject.head] == "天气"
    assert not srl_plugin.load(verbs_only=True)("今天的天气很冷。").verbs


def test_the_two_scripts_give_the_same_roles(label):
    simplified = label("这家公司为什么在里面建了一个图书馆，学生们还不知道。")
    traditional = label("這家公司為什麼在裡面建了一個圖書館，學生們還不知道。")
    assert simplified.verbs
    assert [verb.tags for verb in simplified.verbs] == [verb.tags for verb in traditional.verbs]


@pytest.mark.parametrize(
    "words",
    [list(GAVE), "他 昨天 把 书 交 给 了 张三 。".split(), "他 昨天 把 书 交给了 张三。".split()],
)
def test_a_users_words_come_back_unchanged(label, words):
    [sentence] = label(words).sentences
    assert list(sentence.words) == words
    assert [role for role, _ in roles_of(sentence.verbs[0])] == [role for role, _ in ROLES]


def test_a_given_predicate_stays_as_it_was_given(label):
    for end, word in ((6, "交"), (7, "交给")):
        [verb] = label({"sentence": GAVE, "targets": [[5, end]]}).verbs
        assert verb.verb == word and roles_of(verb)[:3] == ROLES[:3]


PARTS = "他 用 球拍 打 了 买 交给 很 好 ， 。 iPhone 3.5 ２０ % 😀 《 》 <b> </b> ** 𠮷 é".split()


@settings(max_examples=60)
@given(st.lists(st.sampled_from([*PARTS, " ", "\n", "\u3000"]), max_size=20).map("".join))
def test_words_spell_the_text_and_no_word_is_two_predicates(label, text):
    text = "他们今天下午" + text
    [result] = label.label([label.read(text)])
    assert not result.errors
    spelling = "".join(word for sentence in result.sentences for word in sentence.words)
    assert "".join(spelling.split()) in "".join(text.split())
    for sentence in result.sentences:
        assert len({verb.index for verb in sentence.verbs}) == len(sentence.verbs)
        for verb in sentence.verbs:
            assert text[verb.char_start : verb.char_end] == verb.verb
            for argument in verb.arguments:
                assert text[argument.char_start : argument.char_end] == argument.text
                assert argument.start <= argument.head < argument.end


def test_numbers_and_latin_words_stay_whole(label):
    [sentence] = label("她在 2023 年花3.5万元买了一台 MacBook Pro。").sentences
    assert "MP3" in label("他买了一个MP3。").sentences[0].words
    assert {"2023", "MacBook", "Pro"} <= set(sentence.words)
    assert ("ARG1", "一台 MacBook Pro") in roles_of(sentence.verbs[-1])


def test_each_sentence_of_a_mixed_document_goes_to_its_own_model(label):
    result = label(f"Ana sold her bike. {GAVE} She is walking home.")
    assert [verb.verb for verb in result.verbs] == ["sold", "交给", "walking"]
    assert not result.problems


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("She visited 北京大学.", False),
        ("I like 北京", False),
        ("我喜欢 Taylor Swift", True),
        ("他在 The New York Times Company 工作。", True),
        ("Café ouvert！", False),
        ("详情请看 https://www.example.com/news/2024/story/index.html", True),
        ("我买了 Apple MacBook Pro Max", True),
        ("Haitao (海涛) sued Lanshan (蓝山).", False),
        ("Tencent (腾讯) buys Supercell", False),
        ("北方港口银行 acquired 蓝山科技有限公司.", False),
        ('He said "我不知道你在说什么".', False),
        ("他说：“I do not know what you mean.”", True),
        ("这个 bug 我 fix 了", True),
        ("Bank of America 宣布裁员", True),
        ("Google收购Fitbit.", True),
        ("Visit 北京大学", False),
        ("Call 王伟 now", False),
        ("Police arrest 张三", False),
        ("He watched 我不是药神 twice.", False),
        ("Update 失败", True),
        ("permission denied 是什么意思", True),
        ("运行 pip install numpy", True),
        ("点击 Sign in 按钮", True),
        ("建设银行 to cut jobs", False),
    ],
)
def test_a_sentence_with_both_scripts_is_in_the_language_of_its_grammar(sentence, expected):
    assert is_chinese(sentence) == expected


def test_chinese_names_in_an_english_sentence_bring_no_warning(label):
    result = label("Haitao (海涛科技有限公司) sold Lanshan (蓝山集团).")
    assert [verb.verb for verb in result.verbs] == ["sold"] and not result.problems


@pytest.mark.parametrize("text", [GAVE, "他在 The New York Times Company 工作。"])
def test_an_english_model_names_the_model_for_chinese(text):
    with pytest.warns(UserWarning, match="use the Chinese model, with --model zh"):
        assert srl_plugin.load("en")(text).sentences[0].warning


def test_japanese_is_not_taken_for_chinese(label):
    with pytest.warns(UserWarning, match="not in Chinese"):
        assert not label("東京大学の学生は毎日図書館で勉強しています。").verbs


def test_only_the_model_that_is_needed_is_opened(monkeypatch):
    opened, open_export = [], loading._open_export

    def noting(contents, path, constraints):
        opened.append(path)
        return open_export(contents, path, constraints)

    monkeypatch.setattr(loading, "_open_export", noting)
    copy = pickle.loads(pickle.dumps(srl_plugin.load()))
    assert copy(GAVE).verbs and copy(GAVE).verbs
    assert [path.rpartition("/")[2] for path in opened] == ["chinese.tar.gz"]


def test_a_sentence_past_the_limit_is_refused_by_its_characters(label):
    with pytest.raises(SrlError, match="1,200 characters, and the limit is 1,000"):
        label({"words": ["他们", "来了"] * 300})


@pytest.mark.parametrize("language", ["zh", "en"])
@pytest.mark.parametrize("first", [[], ["sentencizer"]])
def test_it_works_on_mixed_text_in_spacy(language, first):
    nlp = spacy.blank(language)
    for name in (*first, "srl"):
        nlp.add_pipe(name)
    doc = nlp(f"Ana sold her bike. {GAVE}")
    sold, gave = doc._.srl
    assert sold.span.text == "sold" and len(list(doc.sents)) == 2
    assert gave.span.text == gave.lemma == "交给"
    assert [(own.span.label_, own.span.text) for own in gave.arguments] == ROLES


def test_it_can_be_fine_tuned_on_its_own_output(label, tmp_path, monkeypatch):
    from tests.training import train

    data = tmp_path / "corrected.jsonl"
    formats.write(label(GAVE + "天气很冷。").sentences, data, "srl_jsonl")
    monkeypatch.setenv("SRL_ARCHIVE_PATH", "zh")
    for name in ("SRL_TRAIN_DATA_PATH", "SRL_VALIDATION_DATA_PATH"):
        monkeypatch.setenv(name, str(data))
    config = ROOT / "training_config/joint_finetune.jsonnet"
    run = train(config, tmp_path / "run", {"trainer.num_epochs": 1})
    [gave] = srl_plugin.load(run / "model.tar.gz")("他昨天把書交給了張三。").verbs
    assert gave.verb == "交給" and [role for role, _ in roles_of(gave)] == [r for r, _ in ROLES]
