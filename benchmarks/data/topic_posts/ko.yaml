# Casual posts by topic, model-written for Sayso.
sports:
  - "손흥민 골 미쳤다"
  - "오늘 야구 역전승"
music:
  - "컴백 무대 최고, 신곡 스밍하자"
  - "콘서트 티켓팅 성공"
movies:
  - "드라마 막방 본방사수"
  - "영화 보고 왔는데 연기 대박"
video games:
  - "롤 랭겜 같이 할 사람"
  - "가챠 폭망했다"
food:
  - "떡볶이랑 치킨 먹고 싶다"
news:
  - "대통령 선거와 검찰 수사"
family:
  - "엄마랑 동생이랑 통화했다"
art:
  - "그림 커미션 열었어요"
other:
  - "졸리다"
  - "트친 구해요"
