// OpenCV's StereoSGBM on one thread: sgbm <width> <height> <maxDisparity> <block>.
// It reads two RGBA views. It writes floats: the disparities, −1 where there is none, then the milliseconds.
#include <cstdio>
#include <ctime>
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>
#include <string>

int main(int count, char** arguments) try {
  if (count != 5) return 2;
  const int width = std::stoi(arguments[1]);
  const int height = std::stoi(arguments[2]);
  const int disparities = (std::stoi(arguments[3]) / 16 + 1) * 16;
  const int block = std::stoi(arguments[4]);
  cv::Mat views[2];
  for (cv::Mat& view : views) {
    cv::Mat rgba(height, width, CV_8UC4);
    if (std::fread(rgba.data, 4, rgba.total(), stdin) != rgba.total()) return 1;
    cv::cvtColor(rgba, view, cv::COLOR_RGBA2BGR);
    // Without this it leaves out as many columns as there are disparities.
    cv::copyMakeBorder(view, view, 0, 0, disparities, 0, cv::BORDER_REPLICATE);
  }

  cv::setNumThreads(1);
  const auto matcher = cv::StereoSGBM::create(0, disparities, block, 24 * block * block, 96 * block * block,
                                              1, 0, 10, 100, 2, cv::StereoSGBM::MODE_SGBM_3WAY);
  cv::Mat sixteenths;
  matcher->compute(views[0], views[1], sixteenths);
  const std::clock_t start = std::clock();
  matcher->compute(views[0], views[1], sixteenths);
  const float milliseconds = 1000.0F * static_cast<float>(std::clock() - start) / CLOCKS_PER_SEC;

  cv::Mat disparity;
  sixteenths.colRange(disparities, disparities + width).convertTo(disparity, CV_32F, 1.0 / 16);
  std::fwrite(disparity.data, sizeof(float), disparity.total(), stdout);
  std::fwrite(&milliseconds, sizeof(float), 1, stdout);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
