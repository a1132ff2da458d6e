import pytest

from boundarylab.errors import InputError

WORDS = [
    ("cp1252", "Länge Höhe Sorte früh spät"),
    ("cp1252", "longueur épaisseur espèce mâle femelle"),
    ("cp1252", "año tamaño clase sí no"),
    ("cp1252", "preço região classe não sim"),
    ("cp1252", "længde højde art rød blå"),
    ("cp1252", "età peso città sì no"),
    ("cp1252", "temp_°C size_µm group a b"),
    ("cp1252", "price_€ x group it’s other"),
    ("cp1250", "délka šířka třída žlutá červená"),
    ("cp1250", "długość szerokość gatunek żółty biały"),
    ("cp1251", "Длина Ширина Вид a b"),
    ("cp1251", "рост вес пол м ж"),
    ("cp1253", "μήκος πλάτος είδος ναι όχι"),
    ("cp1254", "uzunluk genişlik sınıf sağlıklı hasta"),
    ("cp1255", "אורך רוחב סוג כן לא"),
    ("cp1256", "الطول العرض النوع نعم لا"),
    ("cp932", "身長 体重 性別 男 女"),
    ("cp949", "길이 너비 종류 예 아니오"),
    ("gb18030", "长度 宽度 类别 是 否"),
    ("utf-8", "Länge 长度 Вид 🐧 é"),
    ("utf-8-sig", "Länge Höhe Sorte früh spät"),
    ("utf-16", "长度 宽度 类别 是 否"),
    ("utf-16-le", "上海 不同 Длина 中 ア"),
    ("utf-16-be", "Länge Höhe Sorte früh spät"),
]


@pytest.mark.parametrize("rows", [6, 2000])
@pytest.mark.parametrize(("encoding", "words"), WORDS)
def test_the_encoding_is_found(read, encoding, words, rows):
    *names, first, second = words.split()
    text = ";".join(names) + f"\r\n1.5;2.5;{first}\r\n3.5;4.5;{second}" * (rows // 2)
    frame = read(text.encode(encoding)).frame
    assert list(frame) == names
    assert frame[names[2]][:2].tolist() == [first, second]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_may_come_last(read, encoding):
    text = "x,group\n" + "1.5,plain\n" * 50_000 + "2.5,früh\n"
    assert read(text.encode(encoding)).frame["group"].iloc[-1] == "früh"


def test_a_chosen_encoding_is_used_or_refused(read):
    data = "x,group\n1.5,früh\n".encode("mac-roman")
    assert read(data, encoding="mac-roman").frame["group"][0] == "früh"
    with pytest.raises(InputError, match="UTF-8"):
        read(data, encoding="utf-8")
