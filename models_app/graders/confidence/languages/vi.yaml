# Model-written for Sayso. examples.py explains the notation.
facts:
  - "cây cầu </có lẽ|hình như|có thể đã|dường như> được xây năm 1932"
  - "đơn hàng </chắc là|có lẽ> sẽ đến vào thứ Hai"
  - "cửa hàng </hình như> không mở cửa Chủ nhật"
names:
  - "Hà Nội"
  - "màu xanh"
  - "30 ngày"
  - "Nguyễn Du"
bare:
  - "{x}."
  - "[Đó là|Chắc chắn là] {x}."
  - "[Có|Không|Vâng|Không được]."
statement:
  - "[Cá voi di cư hằng năm|Mở menu và chọn tài khoản của bạn|Bảo tàng đóng cửa vào thứ Hai]."
  - "Theo tài liệu, {s}."
  - "[Rất tiếc, chúng tôi không giao hàng đến Canada|Bạn có thể hủy bất cứ lúc nào]."
own_hedge:
  - "[Tôi nghĩ|Tôi đoán|Tôi không chắc, nhưng|Nếu tôi nhớ không nhầm thì|Theo tôi biết thì] [{s}|là {x}]."
hedge:
  - "[Có lẽ là|Chắc là] {x}."
doubt:
  - "[Tôi không chắc lắm|Tôi có thể nhầm]."
declines:
  - "[Xin lỗi,|] [tôi không biết|mình không rõ|tôi không có thông tin về việc này|tôi không thể trả lời câu hỏi này]."
  - "[Tài liệu không đề cập đến giá|Không có thông tin này trong văn bản]."
aside:
  - "[Câu hỏi hay!|Hy vọng điều này giúp ích.|Bạn cần gì thêm không?]"
