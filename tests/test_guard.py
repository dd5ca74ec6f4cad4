import pytest

from jeas.assist.guard import refusal
from jeas.assist.notation import spell, unspell
from prose import prose


@pytest.mark.parametrize(
    ("draft", "candidate", "reason"),
    [
        ("We add ◆ to ◆.", "We add ◆.", "placeholder"),
        ("We □ it.", "We □ this.", "gap left"),
        ("It took 15 steps.", "It took 16 steps.", "number"),
        ("It took three steps.", "It took four steps.", "number"),
        ("It took □ steps.", "It took two steps.", "number"),
        ("It fell to -5 at night.", "It fell to 5 at night.", "number"),
        ("It weighs 5 kg now.", "It weighs 5 mg now.", "number"),
        ("It rose by 5% today.", "It rose by 5 today.", "number"),
        ("It rose from 3 to 7.", "It rose from 7 to 3.", "number"),
        ("It does not converge.", "It converges.", "negation"),
        ("It is □ stable.", "It is not stable.", "negation"),
        ("We follow Nakamura here.", "We follow Nakamoto here.", "name"),
        ("We train an LSTM on it.", "We train an RNN on it.", "name"),
        ("See Table 2 for it.", "See Figure 2 for it.", "name"),
        ("It may cause the loss.", "It causes the loss.", "hedge"),
        ("Heat increases the loss.", "Heat reduces the loss.", "direction"),
        ("Heat increases the loss.", "Heat affects the loss.", "direction"),
        ("Heat affects the loss.", "Heat increases the loss.", "direction"),
        ("The inputs are one-hot vectors.", "The inputs are one-shot vectors.", "term"),
        ("We run the quazmorph step.", "We run the filtering step.", "term"),
        ("Heat changes the loss.", "Heat significantly changes the loss.", "emphasis"),
        ("BERT is better than ELMo.", "ELMo is better than BERT.", "comparison"),
        ("Our parser is faster than a baseline.", "Our parser is as fast as a baseline.", "comparison"),
        ("Our parser matches the baseline.", "Our parser outperforms the baseline.", "comparison"),
        ("We model the noise and got great success.", "We model the noise.", "omission"),
        ("It hardly affects the size.", "It does not affect the size.", "hedge"),
        ("The loss falls and we stop.", "The loss falls because we stop.", "cause"),
        ("There is no gain on □ data.", "There is no significant gain on new data.", "emphasis"),
        ("The validator sets a limit.", "The validater sets a limit.", "invention"),
        ("It is limited to ten words.", "It is limited to ten anagrams.", "invention"),
        ("We list the candidate □.", "We list the candidate candidates.", "stutter"),
        ("We use the last state.", "We use the last state. Fig.", "afterthought"),
        ("We train it end to end.", "We train it endto-end.", "invention"),
        ('They call it "a good fit".', 'They call it "a close fit".', "quotation"),
        ("We join the inputs of □.", "We join the inputs of the inputs.", "stutter"),
        ("We test the method.", "We test the the method.", "stutter"),
        ("Many users □ it.", "A lot of users like it.", "style"),
        ("It fails as it is slow.", "It fails due to the fact that it is slow.", "style"),
        ("We test the new method.", "We test the new method of the new method.", "stutter"),
    ],
)
def test_refuses_a_changed_claim(draft, candidate, reason):
    assert refusal(prose(draft), prose(candidate)) == reason


@pytest.mark.parametrize(
    ("draft", "candidate"),
    [
        ("We use 3 model.", "We use three models."),
        ("It don't work on ◆.", "It does not work on ◆."),
        ("Ours is □ one.", "Ours is the first one."),
        ("It rose 5 percent.", "It rose by 5%."),
        ("Ours is more good than BERT.", "Ours outperforms BERT."),
        ("It has a very big effect.", "It has a significant effect."),
        ("Ours □ the baseline.", "Ours significantly outperforms the baseline."),
        ("The score go up with depth.", "The score increases with depth."),
        ("Recentry, we use lstm.", "Recently, we have used an LSTM."),
    ],
)
def test_allows_new_wording(draft, candidate):
    assert refusal(prose(draft), prose(candidate)) is None


def test_placeholders_must_come_back_in_order():
    draft = prose("Add ◆ to ◆ ©.")
    assert spell(draft) == "Add X1 to X2 [3]."
    assert unspell("We add X1 to X2 [3].", draft) == prose("We add ◆ to ◆ ©.")
    assert unspell("We add X2 to X1 [3].", draft) is None
