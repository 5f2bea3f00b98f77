"""A surface that can be zoomed and dragged."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QNativeGestureEvent, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QFrame

ZOOM_STEP = 1.25
_ZOOM_RANGE = (0.2, 4.0)
_SMALLEST_AUTOMATIC_ZOOM = 0.72
_LARGEST_AUTOMATIC_ZOOM = 1.15
_WHEEL_NOTCH = 120


class Camera(QAbstractScrollArea):
    """Until the user zooms, the picture follows the size of the widget as far as it stays readable."""

    clicked = Signal(QPointF)
    """A click that was not a drag, in the picture's coordinates."""
    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.zoom = 1.0
        self.untouched = True
        self._automatic = True
        self._picture = QSizeF(1, 1)
        self._pressed_at: QPoint | None = None
        self._scroll_at_press = QPoint()
        self._dragged = False
        self.setFrameShape(QFrame.Shape.NoFrame)
        for bar in (self.horizontalScrollBar(), self.verticalScrollBar()):
            bar.actionTriggered.connect(self.touch)

    def set_picture_size(self, width: float, height: float) -> None:
        self._picture = QSizeF(width, height)
        self._refresh()

    def reset(self) -> None:
        self._automatic = self.untouched = True

    def touch(self) -> None:
        """The user has chosen what to look at."""
        self.untouched = False

    def transform(self) -> QTransform:
        """From the picture to the viewport. A picture with room to spare is centred."""
        spare = QSizeF(self.viewport().size()) - self._picture * self.zoom
        x = max(spare.width() // 2, 0) - self.horizontalScrollBar().value()
        y = max(spare.height() // 2, 0) - self.verticalScrollBar().value()
        return QTransform(self.zoom, 0, 0, self.zoom, x, y)

    def to_picture(self, point: QPointF) -> QPointF:
        return self.transform().inverted()[0].map(point)

    def visible_area(self) -> QRectF:
        return QRectF(self.to_picture(QPointF()), QSizeF(self.viewport().size()) / self.zoom)

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        about = QRectF(self.viewport().rect()).center() if about is None else about
        fixed = self.to_picture(about)
        self._automatic = self.untouched = False
        self.zoom = min(max(self.zoom * factor, _ZOOM_RANGE[0]), _ZOOM_RANGE[1])
        self._refresh()
        self.pin(fixed, about)

    def fit(self) -> None:
        zoom = min(self._fitting_zoom(), _LARGEST_AUTOMATIC_ZOOM)
        self.zoom_by(zoom / self.zoom)
        self._automatic = zoom >= _SMALLEST_AUTOMATIC_ZOOM

    def pin(self, point: QPointF, to: QPointF) -> None:
        """Scroll so that a point of the picture lies at a point of the viewport."""
        self._scroll_to(self._scroll() + (self.transform().map(point) - to).toPoint())

    def bring_into_view(self, area: QRectF) -> None:
        shown, port = self.transform().mapRect(area), self.viewport().rect()
        x = min(max(shown.right() - port.right(), 0), shown.left())
        y = min(max(shown.bottom() - port.bottom(), 0), shown.top())
        self._scroll_to(self._scroll() + QPoint(round(x), round(y)))

    def _fitting_zoom(self) -> float:
        room = self.maximumViewportSize()
        return min(room.width() / self._picture.width(), room.height() / self._picture.height())

    def _refresh(self) -> None:
        if self._automatic:
            # In steps of a hundredth, rounded down, so that a picture that fits never gets a scroll bar.
            fitting = int(self._fitting_zoom() * 100) / 100
            too_large = fitting < _SMALLEST_AUTOMATIC_ZOOM
            across = (self.maximumViewportSize().width() - 16) / self._picture.width()
            readable = min(max(across, _SMALLEST_AUTOMATIC_ZOOM), 1)
            self.zoom = readable if too_large else min(fitting, _LARGEST_AUTOMATIC_ZOOM)
        size, port, room = self._picture * self.zoom, self.viewport().size(), self.maximumViewportSize()
        fits = size.width() <= room.width() + 1 and size.height() <= room.height() + 1
        for bar, length, shown in (
            (self.horizontalScrollBar(), size.width(), port.width()),
            (self.verticalScrollBar(), size.height(), port.height()),
        ):
            bar.setRange(0, 0 if fits else max(0, int(length - shown)))
            bar.setPageStep(shown)
            bar.setSingleStep(24)
        self.viewport().update()
        self.moved.emit()

    def _scroll(self) -> QPoint:
        return QPoint(self.horizontalScrollBar().value(), self.verticalScrollBar().value())

    def _scroll_to(self, point: QPoint) -> None:
        self.horizontalScrollBar().setValue(point.x())
        self.verticalScrollBar().setValue(point.y())

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().update()
        self.moved.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_by(ZOOM_STEP ** (event.angleDelta().y() / _WHEEL_NOTCH), event.position())
        else:
            super().wheelEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom_by(1 + event.value(), event.position())
            return True
        return super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() in (Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton):
            self._pressed_at, self._dragged = event.position().toPoint(), False
            self._scroll_at_press = self._scroll()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is None:
            return
        shift = event.position().toPoint() - self._pressed_at
        if self._dragged or shift.manhattanLength() >= QApplication.startDragDistance():
            self._dragged, self.untouched = True, False
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            self._scroll_to(self._scroll_at_press - shift)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_click = self._pressed_at is not None and not self._dragged
        self._pressed_at = None
        self.viewport().unsetCursor()
        if was_click and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(self.to_picture(event.position()))
