struct Rectangle {
  int width;
  int height;

  int area() const;
  int perimeter() const;
};
