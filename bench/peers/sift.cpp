// OpenCV's SIFT and brute-force matcher, with Lowe's ratio of 0.8, on one thread: sift <width> <height>
// <matches>. It reads two RGBA views, and that many true matches as floats. It writes floats: the
// milliseconds, the fundamental matrix of the true matches, and then its own matches.
#include <cstdio>
#include <ctime>
#include <opencv2/calib3d.hpp>
#include <opencv2/features2d.hpp>
#include <opencv2/imgproc.hpp>
#include <string>
#include <vector>

int main(int count, char** arguments) try {
  if (count != 4) return 2;
  cv::Mat views[2];
  for (cv::Mat& view : views) {
    cv::Mat rgba(std::stoi(arguments[2]), std::stoi(arguments[1]), CV_8UC4);
    if (std::fread(rgba.data, 4, rgba.total(), stdin) != rgba.total()) return 1;
    cv::cvtColor(rgba, view, cv::COLOR_RGBA2GRAY);
  }
  cv::Mat truth(std::stoi(arguments[3]), 4, CV_32F);
  if (std::fread(truth.data, 4, truth.total(), stdin) != truth.total()) return 1;
  const cv::Mat fundamental =
      cv::findFundamentalMat(truth.colRange(0, 2).clone(), truth.colRange(2, 4).clone(), cv::FM_LMEDS);

  cv::setNumThreads(1);
  std::vector<float> output(1, 1e9F);
  for (int run = 0; run < 3; ++run) {
    output.resize(1);
    output.insert(output.end(), fundamental.begin<double>(), fundamental.end<double>());
    const std::clock_t start = std::clock();
    std::vector<cv::KeyPoint> keypoints[2];
    cv::Mat descriptors[2];
    for (int i = 0; i < 2; ++i)
      cv::SIFT::create()->detectAndCompute(views[i], cv::noArray(), keypoints[i], descriptors[i]);
    std::vector<std::vector<cv::DMatch>> nearest;
    cv::BFMatcher().knnMatch(descriptors[0], descriptors[1], nearest, 2);
    for (const auto& two : nearest) {
      if (two[0].distance >= 0.8F * two[1].distance) continue;
      const cv::Point2f from = keypoints[0][two[0].queryIdx].pt;
      const cv::Point2f to = keypoints[1][two[0].trainIdx].pt;
      output.insert(output.end(), {from.x, from.y, to.x, to.y});
    }
    output[0] = std::min(output[0], 1000.0F * static_cast<float>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  std::fwrite(output.data(), sizeof(float), output.size(), stdout);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
