# Casual posts by topic, model-written for Sayso.
sports:
  - "国足又输了"
  - "湖人今天绝杀，詹姆斯太强了"
music:
  - "周杰伦新歌单曲循环"
  - "抢到演唱会门票了"
movies:
  - "这部剧大结局看哭了"
  - "追番追综艺停不下来"
video games:
  - "王者荣耀排位连跪"
  - "抽卡又歪了"
food:
  - "想吃火锅喝奶茶"
  - "今晚包饺子"
news:
  - "疫情封控，外交部回应"
family:
  - "过年回家陪爸妈"
finance:
  - "基金和A股又跌了"
science:
  - "新款芯片和人工智能发布"
other:
  - "好困，不想上班"
