struct Shape {
  virtual int corners() const = 0;
};

const Shape *make_shape();
